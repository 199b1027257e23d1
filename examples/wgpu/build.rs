fn main() -> std::io::Result<()> {
    // With no record of traps, the kernel's arguments are its only bindings.
    unpoint_build::Build::new("kernels/Cargo.toml").arg("--traps=ignore").compile("kernels.wgsl")?;
    Ok(())
}
