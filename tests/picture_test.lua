-- Whole scenes, against what Mesa llvmpipe drew from their GLSL twins.
local support = require "support"

local MEAN_LIMIT, FAR_LEVELS, FAR_SHARE = 1.0, 16, 0.005

for name in select(2, support.shell "ls tests/scenes/expected"):gmatch "(%S+)%.png" do
  describe(name, function()
    local scene
    before_each(function() scene = scene or Scene.load("scenes/" .. name .. ".lua") end)

    it("matches OpenGL", function()
      local difference = render(scene, { width = 960, height = 540, samples = 1, engine = "native" }):difference(
        Image.load("scenes/expected/" .. name .. ".png"),
        FAR_LEVELS / 255
      )
      assert(
        difference.mean * 255 <= MEAN_LIMIT and difference.count <= FAR_SHARE * 960 * 540,
        ("mean %g, count %d"):format(difference.mean * 255, difference.count)
      )
    end)

    it("is the same for any thread count, lane width, and AVX2 or AVX-512", function()
      local first = render(scene, { width = 150, height = 70, samples = 2, threads = 1, time = 1 })
      support.same_floats(
        first,
        render(scene, { width = 150, height = 70, samples = 2, threads = 5, time = 1, fast = true })
      )
      for _, isa in ipairs(support.isas) do
        local image = render(scene, { width = 150, height = 70, samples = 2, time = 1, isa = isa })
        if isa == "baseline" then
          assert(image:difference(first).mean * 255 < 0.05)
        else
          support.same_floats(first, image)
        end
      end
    end)

    if name ~= "dense" and name ~= "swarm" and name ~= "terrain" then -- their vertices take the Lua engine too long
      it("is the same in the Lua engine, within rounding", function()
        local difference = render(scene, { width = 48, height = 27, samples = 1, engine = "lua" }):difference(
          render(scene, { width = 48, height = 27, samples = 1 })
        )
        assert(difference.count <= 1, difference.count .. " pixels differ")
      end)
    end
  end)
end
