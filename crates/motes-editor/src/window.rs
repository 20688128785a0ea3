//! The native window.

use std::sync::Arc;

use eframe::egui::{TextureId, Theme, Ui, ViewportBuilder};
use eframe::egui_wgpu::{RenderState, WgpuError, WgpuSetup};
use eframe::{App, CreationContext, Frame, NativeOptions};
use motes_wgpu::{Gpu, wgpu};

use crate::picture::Picture;
use crate::ui::TOOLBAR_HEIGHT;
use crate::{Interface, Opening, Result, Viewer};

/// The size of the picture in a new window, in points.
pub const FIRST_SIZE: [u32; 2] = [1280, 720];

const NO_DISPLAY: &str = "there is no display to open a window on: check DISPLAY or WAYLAND_DISPLAY, \
    or draw the effect to a file with `motes render`";
const NO_ADAPTER: &str = "there is no GPU that can draw in a window: install its driver, \
    or one that runs on the CPU, such as Mesa's lavapipe";

/// Shows a scene in a window, until the user closes it.
///
/// If the window's device is lost, the widgets would panic as they are next drawn. So that calls
/// `give_up` with a message, on any thread.
pub fn view(opening: Opening, give_up: fn(&str) -> !) -> Result<()> {
    let [width, height] = FIRST_SIZE.map(|side| side as f32);
    let mut options = NativeOptions {
        viewport: ViewportBuilder::default()
            .with_title(format!("{} - Motes", opening.scene.effect().name()))
            .with_inner_size([width, height + TOOLBAR_HEIGHT])
            .with_min_inner_size([640.0, 360.0]),
        // The picture has been rounded to its 8 bits already.
        dithering: false,
        ..NativeOptions::default()
    };
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.device_descriptor = Arc::new(Gpu::device_descriptor);
    }
    let create =
        |context: &CreationContext| Ok(Box::new(Window::new(context, opening, give_up)?) as _);
    eframe::run_native("motes", options, Box::new(create)).map_err(|error| match error {
        eframe::Error::AppCreation(error) => error.to_string(),
        eframe::Error::Wgpu(
            WgpuError::RequestAdapterError(_) | WgpuError::CreateSurfaceError(_),
        ) => NO_ADAPTER.to_owned(),
        // Its own words are a place in the source of winit.
        eframe::Error::WinitEventLoop(_) => NO_DISPLAY.to_owned(),
        other => format!("cannot open a window: {other}"),
    })
}

struct Window {
    viewer: Viewer,
    interface: Interface,
    picture: Picture,
    state: RenderState,
    /// What the widgets know the picture by.
    texture: Option<TextureId>,
}

impl Window {
    fn new(context: &CreationContext, opening: Opening, give_up: fn(&str) -> !) -> Result<Self> {
        let state = (context.wgpu_render_state.clone()).ok_or("the window has no GPU")?;
        state.device.set_device_lost_callback(move |reason, cause| {
            if reason != wgpu::DeviceLostReason::Destroyed {
                give_up(&format!("the GPU that draws the window is lost: {cause}"));
            }
        });
        let gpu = Gpu::new(&state.device, &state.queue).map_err(|error| error.to_string());
        let widgets = context.egui_ctx.clone();
        widgets.set_theme(Theme::Dark);
        let wake = move || widgets.request_repaint();
        Ok(Self {
            viewer: Viewer::new(opening, gpu.map(|gpu| gpu.backend()), wake)?,
            interface: Interface::default(),
            picture: Picture::new(&state.device, &state.queue)?,
            state,
            texture: None,
        })
    }
}

impl App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut Frame) {
        self.interface.show(ui, &mut self.viewer, |viewer, shot| {
            let view = self
                .picture
                .paint(viewer, shot)?
                .create_view(&Default::default());
            let (device, filter) = (&self.state.device, wgpu::FilterMode::Linear);
            let mut widgets = self.state.renderer.write();
            if let Some(old) = self.texture.take() {
                widgets.free_texture(&old);
            }
            Ok(*(self.texture).insert(widgets.register_native_texture(device, &view, filter)))
        });
    }
}
