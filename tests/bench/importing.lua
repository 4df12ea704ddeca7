-- Times opening a Unity shader of 500 lines and two passes: translating it, and running the Lua that comes of that.
local RUNS = 50

local HELPER = [[
// Layer @ of the pattern.
float3 layer@(float3 q, inout float weight)
{
    float3 cell = floor(q * @.5), sum = 0;
    for (int k = 0; k < 2; k++)
        sum.xy += frac(sin(dot(cell + k, _Seed)) * 43758.5) * weight;
    if (sum.x > 0.5) sum.z = pow(sum.y, _Power);
    weight *= 0.9;
    return lerp(sum, layer#(q.yzx, weight), 0.5);
}
]]

local PASS = [[
Pass { Tags { "LightMode" = "%s" } %s CGPROGRAM
#pragma vertex vert
#pragma fragment frag
ENDCG }
]]

local lines = {
  'Shader "Layers" { Properties { _Seed ("", Vector) = (1, 2, 3, 0) _Power ("", Range(1, 4)) = 2 } CGINCLUDE\n',
  "float4 _Seed; float _Power; float3 layer0(float3 q, inout float weight) { return q; }\n",
}
for k = 1, 49 do
  lines[#lines + 1] = HELPER:gsub("[@#]", { ["@"] = k, ["#"] = k - 1 })
end
lines[#lines + 1] = [[
struct v2f { float4 pos : SV_POSITION; float3 q : TEXCOORD0; };
v2f vert(appdata_base v) { v2f o = { UnityObjectToClipPos(v.vertex), v.normal }; return o; }
float4 frag(v2f i) : SV_Target { float weight = 1; return float4(layer49(i.q, weight) * _LightColor0, 1); }
ENDCG SubShader {
]] .. PASS:format("ForwardBase", "") .. PASS:format("ForwardAdd", "Blend One One") .. "} }\n"

local name, text = os.tmpname(), table.concat(lines)
local file = assert(io.open(name .. ".shader", "w"))
file:write(text):close()

local times = {}
for k = 1, RUNS do
  local start = os.clock()
  Material.load(name .. ".shader")
  times[k] = (os.clock() - start) * 1000
end
os.remove(name)
os.remove(name .. ".shader")

local first = times[1]
table.sort(times)
print(
  ("Opening a Unity shader of %d lines: %.1f ms at first, with moonlit.unity; then %.1f ms"):format(
    select(2, text:gsub("\n", "")),
    first,
    times[RUNS // 2]
  )
)
