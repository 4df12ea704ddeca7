local laws, lighting = require "moonlit.laws", require "moonlit.lighting"

-- doc/testing.md says why.
local BREAKS = {
  lambert = {},
  phong = {},
  blinn_phong = {},
  oren_nayar = {},
  ggx = {},
  half_lambert = { conserves_energy = "makes light", reciprocal = "not reciprocal" },
  toon = { conserves_energy = "makes light", reciprocal = "not reciprocal" },
}

for name, broken in pairs(BREAKS) do
  describe(name, function()
    for _, law in ipairs { "conserves_energy", "reciprocal", "never_negative", "finite" } do
      it((broken[law] and "by design breaks " or "obeys ") .. law, function()
        if broken[law] then
          return expect.error(function() laws[law](lighting[name]) end, broken[law])
        end
        for _, surface in
          ipairs(
            name == "ggx" and { { roughness = 0 }, {}, { roughness = 1 }, { roughness = 0.2, metallic = 1 } }
              or { { roughness = 0.1 }, { roughness = 0.9 } }
          )
        do
          laws[law](lighting[name], surface)
        end
      end)
    end

    it("is native", function()
      expect.native(Material { surface = function() return { albedo = 1 } end, lighting = lighting[name] })
    end)
  end)
end

describe("the laws", function()
  it("measure white Lambert and a sharp white mirror as 1", function()
    expect.near(laws.reflectance(lighting.lambert, 60), 1, 0.005)
    expect.near(laws.reflectance(lighting.ggx, 30, { metallic = 1, roughness = 0.05 }), 1, 0.005)
  end)

  it("catch the usual mistakes", function()
    expect.error(function()
      laws.never_negative(function(s, l) return s.albedo * dot(s.normal, l) end)
    end, "negative")
    expect.error(function()
      laws.finite(function(s, l, v) return dot(s.normal, normalize(l + v)) end)
    end, "not finite")
    expect.error(function()
      laws.conserves_energy(function(s, l) return 1.03 * saturate(dot(s.normal, l)) end)
    end, "1.03")
  end)
end)
