//! The font Symbol, in which Word writes Greek letters and signs under the codes of Latin ones.

/// The characters from 0x20 and from 0xA0 on. The rest are pieces of tall brackets.
const LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_\
                   ‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const HIGH: &str = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";

/// The character that the font shows for `code`.
pub fn symbol(code: u8) -> char {
    let known = match code {
        ..0x20 => return ' ',
        0x20..0xA0 => LOW.chars().nth(usize::from(code - 0x20)),
        0xA0.. => HIGH.chars().nth(usize::from(code - 0xA0)),
    };
    known.unwrap_or('|')
}
