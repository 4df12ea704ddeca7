// Only the names and types of what exported shaders use from Unity, so that glslang can check them.
float4x4 unity_ObjectToWorld, unity_WorldToObject, UNITY_MATRIX_V, UNITY_MATRIX_P, UNITY_MATRIX_VP;
float4 _Time, _ScreenParams, _ProjectionParams, unity_OrthoParams, UNITY_LIGHTMODEL_AMBIENT, _WorldSpaceLightPos0;
float3 _WorldSpaceCameraPos;
TextureCube unity_SpecCube0;
SamplerState samplerunity_SpecCube0;
float4 unity_SpecCube0_HDR;
#define UNITY_SAMPLE_TEXCUBE_LOD(cube, direction, level) cube.SampleLevel(samplerunity_SpecCube0, direction, level)
float4 UnityObjectToClipPos(float4 position) { return position; }
float4 ComputeScreenPos(float4 position) { return position; }
float LinearEyeDepth(float depth) { return depth; }
float3 DecodeHDR(float4 texel, float4 how) { return texel.rgb; }
float3 ShadeSH9(float4 normal) { return normal.xyz; }
