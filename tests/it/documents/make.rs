//! The smallest files of each format that hold given XML.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;

const OFFICE: &str = "application/vnd.openxmlformats-officedocument";

pub fn zip(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    zip_with(SimpleFileOptions::default(), members)
}

pub fn zip_with(options: SimpleFileOptions, members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, options).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let members = (0..zip.len()).map(|index| {
        let (mut member, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut content).unwrap();
        (member.name().unwrap().into_owned(), content)
    });
    members.collect()
}

/// Names are stored as they are, however odd.
pub fn tar(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.as_ref().len() as u64);
        header.set_cksum();
        tar.append(&header, content.as_ref()).unwrap();
    }
    tar.into_inner().unwrap()
}

/// The bytes in each compressed format, with its extension.
pub fn compressed(bytes: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    let all = |mut encoder: Box<dyn Read + '_>| {
        let mut output = Vec::new();
        encoder.read_to_end(&mut output).map(|_| output).unwrap()
    };
    [
        ("gz", all(Box::new(flate2::read::GzEncoder::new(bytes, Default::default())))),
        ("xz", all(Box::new(liblzma::read::XzEncoder::new(bytes, 0)))),
        ("bz2", all(Box::new(bzip2::read::BzEncoder::new(bytes, bzip2::Compression::fast())))),
        ("zst", zstd::encode_all(bytes, 1).unwrap()),
    ]
}

/// `parts` are the kind, the name and the content of those that the main part links to.
fn office(kind: &str, main: &str, parts: &[(&str, String, String)]) -> Vec<u8> {
    let link = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="http://example.org/{kind}" Target="{target}"/>"#)
    };
    let links = parts.iter().enumerate().map(|(id, (kind, name, _))| link(id, kind, name));
    let content_type = format!("{OFFICE}.{kind}.main+xml");
    let mut members = vec![
        (
            "[Content_Types].xml".to_owned(),
            format!(
                r#"<Types><Override PartName="/d/main.xml" ContentType="{content_type}"/></Types>"#
            ),
        ),
        ("_rels/.rels".to_owned(), format!("<R>{}</R>", link(0, "officeDocument", "/d/main.xml"))),
        ("d/_rels/main.xml.rels".to_owned(), format!("<R>{}</R>", links.collect::<String>())),
        ("d/main.xml".to_owned(), main.to_owned()),
    ];
    members.extend(parts.iter().map(|(_, name, xml)| (format!("d/{name}"), xml.clone())));
    zip(&Vec::from_iter(members.iter().map(|(name, xml)| (&**name, xml))))
}

pub fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

pub fn paragraph(text: &str) -> String {
    format!("<w:p>{}</w:p>", run(text))
}

pub fn docx(body: &str) -> Vec<u8> {
    docx_with(body, &[])
}

/// `parts` are the kind and the content of each other part.
pub fn docx_with(body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let parts = parts.iter().map(|&(kind, xml)| (kind, format!("{kind}.xml"), xml.to_owned()));
    let main = format!("<w:document><w:body>{body}</w:body></w:document>");
    office("wordprocessingml.document", &main, &Vec::from_iter(parts))
}

/// The slides are stored in reverse.
pub fn pptx(slides: &[&str]) -> Vec<u8> {
    let parts = slides.iter().rev().enumerate();
    let parts =
        parts.map(|(id, xml)| ("slide", format!("s{id}.xml"), format!("<p:sld>{xml}</p:sld>")));
    let list = (0..slides.len()).rev().map(|id| format!(r#"<p:sldId id="25{id}" r:id="r{id}"/>"#));
    let main = format!("<p:presentation>{}</p:presentation>", list.collect::<String>());
    office("presentationml.presentation", &main, &Vec::from_iter(parts))
}

/// Each sheet is its attributes and its rows. The styles 1 and 2 are a date and a duration.
pub fn xlsx(sheets: &[(&str, &str)], strings: &str) -> Vec<u8> {
    let (mut parts, mut list) = (Vec::new(), String::new());
    for (id, (attributes, rows)) in sheets.iter().enumerate() {
        list += &format!(r#"<sheet {attributes} r:id="r{id}"/>"#);
        let xml = format!(
            r#"<worksheet><dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData></worksheet>"#
        );
        parts.push(("worksheet", format!("s{id}.xml"), xml));
    }
    let styles = r#"<styleSheet><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="46"/></cellXfs></styleSheet>"#;
    parts.push(("styles", "styles.xml".to_owned(), styles.to_owned()));
    parts.push(("sharedStrings", "strings.xml".to_owned(), format!("<sst>{strings}</sst>")));
    office("spreadsheetml.sheet", &format!("<workbook><sheets>{list}</sheets></workbook>"), &parts)
}

/// Rows of xlsx, from lines of cells with commas between them.
pub fn rows(table: &str) -> String {
    let cell = |value: &str| match value.parse::<f64>() {
        Ok(_) => format!("<c><v>{value}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{value}</t></is></c>"#),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
    table.lines().map(row).collect()
}

pub fn open_document(kind: &str, body: &str) -> Vec<u8> {
    zip(&[
        ("mimetype", format!("application/vnd.oasis.opendocument.{kind}")),
        (
            "content.xml",
            format!("<office:document><office:body>{body}</office:body></office:document>"),
        ),
    ])
}
