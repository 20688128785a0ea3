function love.conf(settings)
    settings.window.width, settings.window.height = 64, 64
    for _, module in ipairs({ "audio", "joystick", "physics", "sound", "video" }) do
        settings.modules[module] = false
    end
end
