//! Calls to wgpu that give errors where it would panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::mpsc::Receiver;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};

use crate::{GpuError, Result};

/// How long to give another thread that polls the device, and so may be running the callback.
const CALLBACK_TIME: Duration = Duration::from_secs(10);

/// Runs `work`, and keeps what wgpu finds wrong with it from the host's handler. A browser's WebGPU
/// answers too late for that, but does not panic either.
///
/// # Errors
/// If wgpu refused any of it.
pub fn guard<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
    let scopes = [Validation, Internal, OutOfMemory].map(|kind| device.push_error_scope(kind));
    let made = work();
    // A lack of memory comes first, since it causes the others.
    match scopes.into_iter().rev().map(caught).fold(None, Option::or) {
        None => Ok(made),
        Some(wgpu::Error::OutOfMemory { .. }) => Err(GpuError::OutOfMemory(
            "the device refused to allocate more".into(),
        )),
        Some(_) if is_lost(device) => Err(GpuError::Lost),
        Some(error) => Err(GpuError::Failed(error.to_string().trim().into())),
    }
}

/// Ends a scope, and gives its error if that is known already.
pub fn caught(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}

/// Waits for a submission, or for all.
///
/// # Errors
/// If the device is lost meanwhile.
pub fn wait(device: &wgpu::Device, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
    let wait = wgpu::PollType::Wait {
        submission_index,
        timeout: None,
    };
    match catch_unwind(AssertUnwindSafe(|| device.poll(wait))) {
        Ok(Ok(_)) => Ok(()),
        _ => Err(GpuError::Lost),
    }
}

/// Waits, if need be, for a submission or for all, until a buffer's callback has said on `is_mapped`
/// whether it could be mapped.
///
/// # Errors
/// If it could not, or the device is lost meanwhile.
pub fn wait_until_mapped(
    device: &wgpu::Device,
    submission_index: Option<wgpu::SubmissionIndex>,
    is_mapped: &Receiver<bool>,
) -> Result<()> {
    let mut answer = is_mapped.try_recv().ok();
    if answer.is_none() {
        wait(device, submission_index)?;
        answer = is_mapped.recv_timeout(CALLBACK_TIME).ok();
    }
    match answer {
        Some(true) => Ok(()),
        _ => Err(GpuError::Lost),
    }
}

/// The callback that would say so is the host's to set. A lost device makes no valid buffer.
fn is_lost(device: &wgpu::Device) -> bool {
    let _ignored = device.push_error_scope(Validation);
    let probe = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 4,
        usage: wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: true,
    });
    probe.get_mapped_range(..).is_err()
}
