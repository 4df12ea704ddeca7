#define SHADOW_COORDS(number) float4 _ShadowCoord : TEXCOORD##number;
#define TRANSFER_SHADOW(output) output._ShadowCoord = output.pos + v.vertex;
#define UNITY_LIGHT_ATTENUATION(name, input, world_pos) float name = dot(input._ShadowCoord.xyz, world_pos);
