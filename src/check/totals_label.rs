//! The words by which people label a row of totals.

#[rustfmt::skip]
const LABELS: &[&str] = &[
    "total", "totals", "grand total", "overall total", "subtotal", "sub total", "sum", "sum total",
    "summe", "gesamt", "gesamtsumme", "gesamtbetrag", "gesamtergebnis", "insgesamt", "endsumme",
    "zwischensumme", "total général", "totaux", "somme", "sous total", "total general", "totales",
    "suma", "suma total", "total geral", "totais", "totale", "totale generale", "totale complessivo",
    "somma", "totaal", "eindtotaal", "totalt", "summa", "i alt", "yhteensä", "razem", "ogółem",
    "suma końcowa", "celkem", "součet", "spolu", "összesen", "ukupno", "skupaj", "σύνολο", "toplam",
    "genel toplam", "итого", "итог", "всего", "общий итог", "разом", "всього", "усього", "общо",
];

/// These say which total it is, and make no name of it.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "invoice", "amount", "due", "payable", "net", "gross", "incl", "including", "excl",
    "excluding", "ex", "vat", "tax", "netto", "brutto", "inkl", "exkl", "mwst", "ust", "ht", "ttc",
    "tva", "iva", "btw",
];

/// These have no spaces around them in a longer label.
#[rustfmt::skip]
const UNSPACED_LABELS: &[&str] = &[
    "合计", "总计", "小计", "共计", "总和", "汇总", "合計", "總計", "総計", "小計", "總和", "総合計", "합계",
];

/// These are as often names, or headings of data.
#[rustfmt::skip]
const WEAK_LABELS: &[&str] = &[
    "all", "overall", "result", "overall result", "summary",
    "net", "gross", "net amount", "gross amount", "amount due", "amount payable",
    "invoice amount", "to pay", "balance", "balance due", "alle", "netto", "brutto", "nettobetrag",
    "bruttobetrag", "nettosumme", "bruttosumme", "rechnungsbetrag", "rechnungssumme", "endbetrag",
    "zahlbetrag", "zu zahlen", "ergebnis", "saldo", "tous", "ensemble", "net à payer", "à payer",
    "montant dû", "montant ht", "montant ttc", "solde", "todos", "neto", "bruto", "a pagar", "soma",
    "tutti", "da pagare", "imponibile", "te betalen", "subtotaal", "att betala", "do zapłaty",
    "к оплате", "сумма", "все", "jumlah", "tổng", "tổng cộng", "tổng số", "cộng", "รวม", "รวมทั้งหมด",
    "المجموع", "مجموع", "الإجمالي", "الاجمالي", "إجمالي", "جمع", "جمع کل", "סה כ", "סך הכל", "कुल",
    "योग", "कुल योग", "মোট", "jumla", "全部", "全体", "請求金額", "총계", "소계", "전체",
];

/// A word of an opening or a closing balance ends in one of these.
const BALANCES: &[&str] =
    &["balance", "saldo", "solde", "kontostand", "остаток", "余额", "餘額", "残高", "잔액"];

/// What says that a row is a total, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TotalsLabel {
    /// It has no text.
    None,
    /// Such as `Closing balance`, or `New Balance`.
    Balance,
    /// Such as `All`, or `Netto`.
    Weak,
    /// Such as `Total for March`, or `Total Energies`.
    Longer,
    /// Such as `Total`, or `Total incl. VAT`.
    Plain,
    /// `--totals-row drop`
    Stated,
}

impl TotalsLabel {
    /// The label that a text is, if any.
    pub fn of(text: &[u8]) -> Option<Self> {
        // `=SUM(A1)` is a formula.
        let may_be_label = |text: &&str| {
            text.len() < 200
                && !text.starts_with(['=', '+', '@', '\''])
                && text.contains(char::is_alphabetic)
        };
        let text = str::from_utf8(text).ok().filter(may_be_label)?.to_lowercase();
        let words = text.split(|character: char| !character.is_alphanumeric());
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        let (spaced, unspaced) = (words.join(" "), words.concat());
        if LABELS.contains(&&*spaced) || UNSPACED_LABELS.contains(&&*unspaced) || unspaced == "計"
        {
            return Some(Self::Plain);
        }
        let is_longer = words.iter().any(|word| LABELS.contains(word))
            || (!unspaced.is_ascii()
                && UNSPACED_LABELS.iter().any(|label| unspaced.contains(label)));
        let is_no_name = |word: &&str| LABELS.contains(word) || QUALIFIERS.contains(word);
        if is_longer && words.iter().all(is_no_name) {
            Some(Self::Plain)
        } else if is_longer {
            Some(Self::Longer)
        } else if WEAK_LABELS.contains(&&*spaced) || WEAK_LABELS.contains(&text.trim()) {
            Some(Self::Weak)
        } else {
            let is_balance = |word: &&str| BALANCES.iter().any(|end| word.ends_with(end));
            words.iter().any(is_balance).then_some(Self::Balance)
        }
    }

    /// Whether a text has a word that means a total and little else.
    pub fn is_in(text: &[u8]) -> bool {
        Self::of(text) >= Some(Self::Longer)
    }
}
