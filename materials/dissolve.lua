-- Burning away: pixels whose noise is under a threshold are discarded, and those just over it glow.
local noise = require "moonlit.noise"

return Material {
  properties = { color = Color(0.5, 0.53, 0.6), ember = Color(1, 0.4, 0.08), amount = Range(0, 1, 0.46) },
  cull = "off",

  surface = function(i, p)
    local fuel = noise.fbm(i.object_pos * 5, 4) - p.amount
    clip(fuel)
    local heat = 1 - saturate(fuel / 0.04)
    return { albedo = p.color.rgb * (1 - heat) ^ 2, emission = p.ember.rgb * 4 * heat ^ 4 }
  end,
}
