//! The elements at one depth of an XML file.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::particles::Error;

#[derive(Default)]
pub struct Element {
    pub name: String,
    pub line: usize,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub has_children: bool,
}

/// The children of the element that `path` leads to, whose names match in any letter case. Whatever
/// follows the root is ignored, as the players do.
pub fn children(text: &str, path: &[&str]) -> Result<Vec<Element>, Error> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut elements, mut depth) = (Vec::<Element>::new(), 0);
    let (mut line, mut counted) = (1, 0);
    loop {
        let event = reader.read_event();
        let at = (reader.buffer_position() as usize).clamp(counted, text.len());
        line += (text.as_bytes()[counted..at].iter())
            .filter(|&&byte| byte == b'\n')
            .count();
        counted = at;
        let fail =
            |cause: quick_xml::Error| Error::at(line, format!("the XML is damaged: {cause}"));

        let open = elements.last_mut().filter(|_| depth > path.len());
        match (event.map_err(fail)?, open) {
            (Event::Start(start), open) => {
                match (path.get(depth), open) {
                    (Some(name), _) if start.name().0.eq_ignore_ascii_case(name) => {}
                    (Some(name), _) => {
                        return Err(Error::other_kind(&format!(
                            "it has no `<{name}>` at its top"
                        )));
                    }
                    (None, Some(parent)) => parent.has_children = true,
                    (None, None) => elements.push(element(&start, line).map_err(fail)?),
                }
                depth += 1;
            }
            (Event::End(_), _) if depth == 1 => return Ok(elements),
            (Event::End(_), _) => depth -= 1,
            (Event::Text(text), Some(open)) => open.text += &text.xml10_content(),
            (Event::CData(text), Some(open)) => open.text += &text.xml10_content(),
            (Event::GeneralRef(name), Some(open)) => match name.resolve_char_ref().map_err(fail)? {
                Some(character) => open.text.push(character),
                None => {
                    open.text +=
                        resolve_predefined_entity(&name.xml10_content()).unwrap_or("\u{fffd}")
                }
            },
            (Event::Eof, _) if depth == 0 => return Err(Error::other_kind("it is not XML")),
            (Event::Eof, _) => return Err(Error::at(line, "the file is cut short")),
            _ => {}
        }
    }
}

fn element(start: &BytesStart, line: usize) -> quick_xml::Result<Element> {
    let mut attributes = Vec::new();
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        attributes.push((attribute.key.0.to_owned(), value.into_owned()));
    }
    Ok(Element {
        name: start.name().0.to_owned(),
        line,
        attributes,
        ..Element::default()
    })
}
