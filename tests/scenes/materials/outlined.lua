local function lit_by(number)
  return function(i, p)
    local n, to_light, light_color = normalize(i.normal), world.lights[number]:at(i.world_pos)
    local highlight = saturate(dot(n, normalize(to_light + normalize(world.camera_pos - i.world_pos)))) ^ 32
    return light_color * (p.color.rgb * saturate(dot(n, to_light)) + highlight) + (number == 1 and world.ambient or 0)
  end
end

return Material {
  properties = { color = Color(1, 1, 1) },
  passes = {
    { cull = "front", vertex = function(v) return { position = v.position + v.normal * 0.04 } end, fragment = function() return 0.01 end },
    { fragment = lit_by(1) },
    { blend = "add", fragment = lit_by(2) },
    { blend = "add", fragment = lit_by(3) },
  },
}
