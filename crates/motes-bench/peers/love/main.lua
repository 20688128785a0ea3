-- An HGE effect in LÖVE's ParticleSystem. Its settings come as arguments of the form NAME=A,B,…
--
-- It answers `update` and `step`, which also draws, with the nanoseconds taken and the particles alive.

local DT = 1 / 60

local function read_settings(arguments)
    local settings = {}
    for _, argument in ipairs(arguments) do
        local name, numbers = argument:match("^([%w_]+)=(.*)$")
        settings[name] = {}
        for number in numbers:gmatch("[^,]+") do
            table.insert(settings[name], tonumber(number))
        end
    end
    return settings
end

local function new_system(settings)
    local texture = love.graphics.newImage(love.image.newImageData(32, 32))
    local system = love.graphics.newParticleSystem(texture, settings.capacity[1])
    system:setEmissionRate(settings.emission[1])
    system:setEmissionArea("uniform", 2, 2)
    system:setParticleLifetime(unpack(settings.life))
    -- HGE measures from up, and LÖVE from the right.
    system:setDirection(settings.direction[1] - math.pi / 2)
    system:setSpread(settings.spread[1])
    system:setSpeed(unpack(settings.speed))
    system:setLinearAcceleration(0, settings.gravity[1], 0, settings.gravity[2])
    system:setRadialAcceleration(unpack(settings.radial))
    system:setTangentialAcceleration(unpack(settings.tangential))
    system:setSizes(settings.size[1], settings.size[2])
    system:setSizeVariation(settings.size[3])
    system:setSpin(settings.spin[1], settings.spin[2])
    system:setSpinVariation(settings.spin[3])
    system:setColors(settings.color_start, settings.color_end)
    return system
end

-- The usual handler shows the error in the window, and waits there.
function love.errorhandler(message)
    io.stderr:write(tostring(message), "\n")
    os.exit(1)
end

function love.run()
    local system = new_system(read_settings(love.arg.parseGameArguments(arg)))
    io.stdout:setvbuf("line")
    print(("ready LÖVE %d.%d.%d"):format(love.getVersion()))
    for request in io.lines() do
        local start = love.timer.getTime()
        system:update(DT)
        if request == "step" then
            love.graphics.draw(system)
        end
        print((love.timer.getTime() - start) * 1e9, system:getCount())
    end
    return function()
        return 0
    end
end
