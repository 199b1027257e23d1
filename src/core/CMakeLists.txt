unpoint_component(core)
