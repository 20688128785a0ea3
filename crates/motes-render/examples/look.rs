#![allow(missing_docs, dead_code)]
#[path = "scenes/layer.rs"] mod layer;
use layer::*; use glam::*; use motes_core::*; use motes_render::*; use std::f32::consts::*;
fn poly(p: &[[f32;2]], u: f32) -> Vec3 { let t=u*(p.len()-1) as f32; let i=(t as usize).min(p.len()-2); Vec2::from(p[i]).lerp(p[i+1].into(), t-i as f32).extend(0.0) }
fn main() {
  for (name, tex, blend, a) in [("glow", BuiltinTexture::Line, Blend::Add, 0.6), ("flat", BuiltinTexture::Square, Blend::Add, 0.2)] {
    let mut l = Layer::new(tex, blend, Facing::Camera);
    let mut rng = fastrand::Rng::with_seed(3);
    let mut cell = 0;
    let mut add = |n: u32, f: &mut dyn FnMut(f32)->(Vec3,f32,f32)| { let o=Vec3::new((cell%6) as f32*2.6-6.5, 3.9-(cell/6) as f32*2.6,0.0); cell+=1; l.strip(n, Vec3::new(1.0,0.7,0.4), |u| {let (p,w,al)=f(u); (p+o,w,al*a)}); };
    let zig=[[-1.,1.],[0.8,0.7],[-0.6,0.2],[0.3,-0.1],[0.2,-0.6],[-0.8,-1.0],[1.0,-0.9]];
    add(7,&mut |u|(poly(&zig,u),0.3,1.0));
    add(241,&mut |u|(poly(&zig,u),0.3,1.0));
    add(100,&mut |u|(poly(&zig,u),0.45*u,u));
    for (n,g) in [(3,0.3),(3,0.0),(200,0.15)] { add(n,&mut |u|(poly(&[[-1.,g],[0.9,0.],[-0.7,-g]],u),0.5,1.0)); }
    for r in [0.4,0.2,0.08] { add(120,&mut |u|{let t=(u-0.5)*4.0; let h=r*FRAC_PI_2; let p= if t.abs()<h {Vec3::new(r*(t/r).cos(),r*(t/r).sin(),0.)} else {Vec3::new(h-t.abs(),r*t.signum(),0.)}; (p+Vec3::X*0.6,0.6,1.0)}); }
    add(150,&mut |u|(Vec3::new(2.0*u-1.0, (u*9.0).sin().abs()*1.8*(1.1-u)-0.8,0.),0.3,1.0));
    add(200,&mut |u|(Vec3::new(2.0*u-1.0, 0.,0.)+direction(&mut rng)*0.015,0.6,1.0));
    add(30,&mut |u|(Vec3::new(2.0*u-1.0, 0.,0.)+direction(&mut rng)*0.12,0.5,1.0));
    for (tilt,r) in [(FRAC_PI_2,0.8),(1.3,0.8),(0.0,0.8),(0.3,0.4),(0.0,0.1),(1.4,0.15)] { add(150,&mut |u|(Quat::from_rotation_y(tilt)*Vec3::new(r*(u*19.).cos(),r*(u*19.).sin(),2.0*u-1.0),0.35,u)); }
    for (n,tilt) in [(2,0.0),(20,0.05),(20,0.15),(20,0.4)] { add(n,&mut |u|(Quat::from_rotation_y(tilt)*Vec3::Z*(3.0*u-1.5),0.9*(0.3+0.7*u),u)); }
    add(2,&mut |u|(Vec3::X*(2.0*u-1.0),0.9*u,1.0));
    add(2,&mut |u|(Quat::from_rotation_y(0.25)*Vec3::Z*(3.0*u-1.5),0.9,1.0));
    let mut s=Settings::new(1560,1040); s.bloom=0.0;
    let c=Camera::orthographic([0.,0.,10.],[0.;3],10.4,1.5);
    let px=Renderer::new().render([l.batch()],&c,&s).unwrap().to_rgba8();
    let mut f=b"P6 1560 1040 255\n".to_vec(); f.extend(px.chunks(4).flat_map(|p|&p[..3])); std::fs::write(format!("/tmp/look/{name}.ppm"),f).unwrap();
  }
}
