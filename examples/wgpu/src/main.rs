use std::error::Error;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::BufferUsages;

const COUNT: u32 = 1000;
const GROUPS: u32 = COUNT.div_ceil(kernels::WORKGROUP_SIZE);

async fn on_gpu(formula: &kernels::Formula) -> Result<Vec<i32>, Box<dyn Error>> {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
    let (device, queue) = adapter.request_device(&Default::default()).await?;
    println!("device: {}", adapter.get_info().name);

    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!(concat!(env!("OUT_DIR"), "/kernels.wgsl"))),
        entry_point: Some("tabulate"),
        compilation_options: Default::default(),
        cache: None,
    });

    let buffer = |contents, usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let zeros = vec![0; size_of::<i32>() * COUNT as usize];
    let results = buffer(&zeros, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let readable = buffer(&zeros, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let formula = buffer(formula, BufferUsages::STORAGE);
    // Buffers are bound in the order of the kernel's parameters.
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[
            wgpu::BindGroupEntry { binding: 0, resource: results.as_entire_binding() },
            wgpu::BindGroupEntry { binding: 1, resource: formula.as_entire_binding() },
        ],
    });

    let mut commands = device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(GROUPS, 1, 1);
    drop(pass);
    commands.copy_buffer_to_buffer(&results, 0, &readable, 0, None);
    queue.submit([commands.finish()]);

    readable.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("the results can be read"));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let bytes = readable.get_mapped_range(..)?;
    Ok(bytemuck::cast_slice(&bytes).to_vec())
}

fn on_cpu(formula: &kernels::Formula) -> Vec<i32> {
    let mut results = vec![0; COUNT as usize];
    unpoint::cpu::dispatch(GROUPS, kernels::WORKGROUP_SIZE, || kernels::tabulate(&mut results, formula));
    results
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::env::args().nth(1).unwrap_or_else(|| "x x * 100 x 3 - / +".into());
    let formula = format!("{text:32}").as_bytes().try_into().map_err(|_| "a formula has at most 32 bytes")?;
    let results = pollster::block_on(on_gpu(&formula))?;
    println!("{text}: {:?} ...", &results[..8]);
    if results != on_cpu(&formula) {
        return Err("the CPU disagrees".into());
    }
    println!("all {COUNT} results agree with the CPU");
    Ok(())
}
