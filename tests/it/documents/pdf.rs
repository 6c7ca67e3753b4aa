//! PDFs with scanned and damaged pages.

use crate::common::{Outcome, Sandbox};

const TEXT: &str = "BT /F 12 Tf 72 700 Td (words) Tj ET";
const SCAN: &str = "q 595 0 0 842 0 0 cm /I Do Q";

/// A PDF with a page for each stream of drawing commands. One that begins with `!` claims to be
/// compressed.
fn pdf(pages: &[&str]) -> Vec<u8> {
    let stream = |keys: &str, data: &str| {
        format!("<<{keys}/Length {}>>stream\n{data}\nendstream", data.len())
    };
    let kids = String::from_iter((0..pages.len()).map(|page| format!("{} 0 R ", 5 + 2 * page)));
    let picture = "/Subtype/Image/Width 300/Height 400/ColorSpace/DeviceGray/BitsPerComponent 1";
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 595 842]>>", pages.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
        stream(picture, &"U".repeat(38 * 400)),
    ];
    for page in pages {
        let resources = "/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>";
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R{resources}/Contents {} 0 R>>",
            objects.len() + 2
        ));
        objects.push(stream(if page.starts_with('!') { "/Filter/FlateDecode" } else { "" }, page));
    }
    let (mut file, mut table) = (Vec::from(b"%PDF-1.4\n%\xE2\xE3\xCF\xD3\n"), String::new());
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend(format!("{} 0 obj\n{object}\nendobj\n", index + 1).bytes());
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n");
    file.extend(format!("xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}").bytes());
    file
}

fn split(file: Vec<u8>, options: &str) -> Outcome {
    let dir = Sandbox::new();
    dir.write("a.pdf", file);
    dir.run(&format!("tuplekit split a.pdf --words whitespace {options}"))
}

#[test]
#[ignore = "needs poppler"]
fn scans_fail_a_file_unless_they_are_skipped() {
    let stamped = format!("{SCAN} {TEXT}");
    let strips = "q 595 0 0 300 0 0 cm /I Do Q q 595 0 0 300 0 300 cm /I Do Q";
    let file = pdf(&[TEXT, SCAN, &stamped, "", strips]);
    split(file.clone(), "").expect_code(1).expect_stderr(&[
        "pages 2-3, 5",
        "ocrmypdf",
        "--scans skip",
    ]);
    split(file, "--scans skip")
        .expect_code(0)
        .expect_stdout("words\nwords\n")
        .expect_stderr(&["2-3, 5"]);
    split(pdf(&[SCAN]), "").expect_code(1).expect_stderr(&["page 1"]);
}

#[test]
#[ignore = "needs poppler"]
fn a_cover_a_plate_a_logo_and_recognised_text_are_no_scans() {
    let book = |pages: usize, pictures: &[usize]| {
        let pages = (1..=pages).map(|page| if pictures.contains(&page) { SCAN } else { TEXT });
        split(pdf(&Vec::from_iter(pages)), "")
    };
    book(4, &[1]).expect_code(1);
    book(5, &[1]).expect_code(0).expect_stderr(&["page 1", "not counted"]);
    book(19, &[7]).expect_code(1);
    book(20, &[1, 7]).expect_code(0).expect_stderr(&["pages 1, 7"]);
    book(20, &[7, 8]).expect_code(1);
    let logo = format!("q 90 0 0 90 0 0 cm /I Do Q {TEXT}");
    let recognised = format!("{SCAN} BT 3 Tr /F 6 Tf 72 700 Td ({}) Tj ET", "words ".repeat(25));
    let read = split(pdf(&[&logo, &recognised]), "").expect_code(0);
    assert_eq!((read.stdout, read.stderr), ("words\n".repeat(26), String::new()));
}

#[test]
#[ignore = "needs poppler"]
fn a_complaint_fails_a_file_only_if_text_was_lost() {
    for page in ["!!!!!!!!", "BT /Lost 12 Tf (words) Tj ET", "BT /F 12 Tf (words Tj ET"] {
        split(pdf(&[TEXT, page]), "").expect_code(1).expect_stderr(&["damaged", "lost text"]);
    }
    split(pdf(&[&format!("/Lost gs /Lost Do {TEXT} Q")]), "")
        .expect_code(0)
        .expect_stdout("words\n");
}

#[test]
#[ignore = "needs poppler"]
fn a_hyphen_beside_a_digit_is_kept_at_a_line_end() {
    let page =
        "BT /F 12 Tf 14 TL 72 700 Td (of 1020 pages, 10-) Tj (20 show an exam-) ' (ple of it) ' ET";
    let read = split(pdf(&[TEXT, page]), "| sort | paste -sd ' '");
    read.expect_stdout("10- 1020 20 an example it of of pages, show words\n");
}

#[test]
#[ignore = "needs poppler"]
fn bytes_around_a_pdf_take_nothing_from_it() {
    let file = pdf(&[TEXT]);
    split([&[b'x'; 1000], &file[..], &[0; 9000]].concat(), "")
        .expect_code(0)
        .expect_stdout("words\n");
    split([&file[..file.len() - 9], &[0; 9000]].concat(), "")
        .expect_code(1)
        .expect_stderr(&["cut short"]);
    split(b"see\n%PDF-1.4\n".to_vec(), "").expect_stdout("see\n%PDF-1.4\n");
}
