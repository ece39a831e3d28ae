//! Objects that only SAP GUI can show. ADT gives their name, description and package.

use super::Header;
use crate::xml::Element;
use crate::{AdtPath, Error, Request, Result, code};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GuiObject {
    Transaction,
    View,
}

impl GuiObject {
    pub fn request(self, name: &str) -> Request {
        let folder = match self {
            Self::Transaction => "trant",
            Self::View => "viewdv",
        };
        Request::get(AdtPath::new("vit/wb/object_type").join(folder).join("object_name").exact(name))
    }

    /// Every object lies in a package, so a reply without one only echoes the name.
    pub fn header(root: &Element) -> Result<Header> {
        let header = Header::of(root, "mainObject")?;
        if header.package.is_empty() {
            Err(Error::new(code::NOT_FOUND, "SAP names no package for it"))
        } else {
            Ok(header)
        }
    }
}
