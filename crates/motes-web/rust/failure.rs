//! Errors as JavaScript throws them.

use motes::{DataError, Diagnostic, ErrorKind};
use motes_host::Word;
use wasm_bindgen::prelude::*;

use crate::plain::{list, object};

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    #[wasm_bindgen(js_name = MotesError)]
    pub type Failure;

    #[wasm_bindgen(constructor, js_class = "MotesError")]
    fn new(kind: &str, message: &str, diagnostics: JsValue) -> Failure;
}

pub fn invalid(message: impl AsRef<str>) -> Failure {
    Failure::new(
        &ErrorKind::InvalidArgument.word(),
        message.as_ref(),
        JsValue::UNDEFINED,
    )
}

impl From<motes::Error> for Failure {
    fn from(error: motes::Error) -> Self {
        Self::new(
            &error.kind().word(),
            &error.to_string(),
            diagnostics(error.diagnostics()),
        )
    }
}

impl From<DataError> for Failure {
    fn from(error: DataError) -> Self {
        motes::Error::from(error).into()
    }
}

pub fn diagnostics(all: &[Diagnostic]) -> JsValue {
    list(all.iter().map(|it| {
        object! {
            "message": it.message(),
            "file": it.file(),
            "line": it.line(),
            "column": it.column(),
            "text": it.to_string(),
        }
    }))
}
