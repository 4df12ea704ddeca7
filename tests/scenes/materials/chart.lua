local function line(at) return saturate(1.2 - abs(frac(at + 0.5) - 0.5) / (fwidth(at) + 1e-5)) end

return Material {
  fragment = function(i)
    local facet = normalize(cross(ddx(i.world_pos), ddy(i.world_pos)))
    local to_light, light_color = world.lights[1]:at(i.world_pos)
    local ink = line(i.world_pos * float3(1, 3, 1))
    local paper = lerp(float3(0.1, 0.3, 0.2), float3(0.8, 0.7, 0.4), saturate(i.world_pos.y * 0.4 + 0.5))
    return paper * (world.ambient + light_color * saturate(dot(facet, to_light))) * (1 - 0.6 * ink.y) * (1 - 0.3 * max(ink.x, ink.z))
  end,
}
