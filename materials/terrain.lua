-- Four ground textures, splatted by the four channels of a mask, and lit.
local TILED, DATA = { tiling = float2(4) }, { srgb = false, wrap = "clamp" }

return Material {
  properties = {
    mask = Texture("moonlit:splat.png", DATA),
    sand = Texture("moonlit:sand.png", TILED),
    grass = Texture("moonlit:grass.png", TILED),
    rock = Texture("moonlit:rock.png", TILED),
    snow = Texture("moonlit:snow.png", TILED),
    relief = Texture("moonlit:relief.png", DATA), -- slopes along u and v, and height
    height = Range(0, 0.5, 0.26),
  },
  preview = {
    mesh = Mesh.plane { segments = 128 },
    rotation = float3(0, 20, 0),
    camera = { position = float3(0, 0.85, 1.45), target = float3(0, -0.02, 0.08) },
    ambient = Color(0.36, 0.42, 0.55),
    lights = {
      Light.directional { direction = float3(0.8, -0.5, 0.05), color = Color(1.1, 1.04, 0.92), shadows = true },
    },
  },

  vertex = function(v, p)
    local relief = tex2Dlod(p.relief, v.uv, 0)
    local slope = (relief.xy - 0.5) * 16 * p.height
    local along_u, along_v = v.tangent.xyz, cross(v.normal, v.tangent.xyz) * v.tangent.w
    return {
      position = v.position + v.normal * relief.z * p.height,
      normal = v.normal - along_u * slope.x - along_v * slope.y,
    }
  end,

  surface = function(i, p)
    local shares, albedo = tex2D(p.mask, i.uv), 0
    for k, layer in ipairs { p.sand, p.grass, p.rock, p.snow } do
      albedo = albedo + tex2D(layer, transform_tex(i.uv, layer)).rgb * shares[k]
    end
    return { albedo = albedo }
  end,
}
