//! Data parameters: textures, meshes and lists of points.

use std::fmt;
use std::sync::Arc;

use motes_core::{Image, Mesh};

/// The value of a data parameter. Clones share their contents.
///
/// It converts from an [`Image`], a [`Mesh`], and a `Vec` or a slice of points.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// `texture`
    Texture(Image),
    /// `mesh`
    Mesh(Mesh),
    /// `vec3[]`
    Points(Arc<[[f32; 3]]>),
}

impl Data {
    /// Its type.
    pub fn ty(&self) -> DataType {
        match self {
            Self::Texture(_) => DataType::Texture,
            Self::Mesh(_) => DataType::Mesh,
            Self::Points(_) => DataType::Points,
        }
    }
}

impl From<Image> for Data {
    fn from(image: Image) -> Self {
        Self::Texture(image)
    }
}

impl From<Mesh> for Data {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(mesh)
    }
}

impl From<Vec<[f32; 3]>> for Data {
    fn from(points: Vec<[f32; 3]>) -> Self {
        Self::Points(points.into())
    }
}

impl From<&[[f32; 3]]> for Data {
    fn from(points: &[[f32; 3]]) -> Self {
        Self::Points(points.into())
    }
}

impl<T: Clone + Into<Self>> From<&T> for Data {
    fn from(data: &T) -> Self {
        data.clone().into()
    }
}

/// The type of a data parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DataType {
    /// `texture`
    Texture,
    /// `mesh`
    Mesh,
    /// `vec3[]`
    Points,
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Texture => "texture",
            Self::Mesh => "mesh",
            Self::Points => "vec3[]",
        })
    }
}

/// Data that the host sets for each instance.
#[derive(Clone, Debug)]
pub struct DataParam {
    /// Its name.
    pub name: String,
    /// Its `///` comment.
    pub doc: String,
    /// Its type.
    pub ty: DataType,
    /// What its tables hold until the host sets it. The default that is drawn is in the styles.
    pub default: Option<Data>,
    /// Each table of it that kernels read, with the word that says where that is in
    /// [`Buffer::Params`](crate::Buffer::Params).
    pub tables: Vec<(Table, usize)>,
    /// The index of each drawing that shows it, and as what.
    pub drawn: Vec<(usize, Role)>,
}

/// A form that data is flattened into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    /// A texture's size alone.
    Size,
    /// All its texels.
    Texels,
    /// Those with some alpha, and their odds.
    Visible,
    /// A mesh's triangles, and their odds.
    Surface,
    /// A list of points.
    Points,
}

/// The part of a [`Style`](motes_core::Style) that a data parameter stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its texture.
    Texture,
    /// Its mesh.
    Mesh,
    /// Its material's texture at this index.
    MaterialTexture(usize),
}
