Shader "Examples/Crystal" {
  Properties {
    _Cells ("Cells", Range(1, 20)) = 6
    [KeywordEnum(Smooth, Cut)] _Finish ("Finish", Float) = 1
    _BumpMap ("Normals", 2D) = "bump" {}
    _Cutoff ("Cutoff", Range(0, 1)) = 0.1
  }
  SubShader {
    Stencil { Ref 1 Comp Always Pass Replace }
    CGPROGRAM
    #pragma surface surf Standard vertex:swell alphatest:_Cutoff addshadow
    #pragma multi_compile _FINISH_SMOOTH _FINISH_CUT

    #if _FINISH_CUT
      #define SHAPE(d) step(0.3, d)
    #else
      #define SHAPE(d) smoothstep(0, 0.6, d)
    #endif

    struct Input { float2 uv_BumpMap; float3 worldPos; float height; INTERNAL_DATA };
    struct Nearest { float distance; uint3 cell; };
    Texture2D _BumpMap;
    SamplerState sampler_BumpMap;
    float _Cells;
    static const float2x3 FOLD = { 1, 0, 0.5, 0, 1, 0.5 };
    static int searches = 0;

    uint3 scramble(uint3 v) {
      v = v * 747796405u + 2891336453u;
      v.x += v.y * v.z; v.yz ^= v.xx >> 15;
      return v;
    }

    void consider(inout Nearest best, float3 at, int3 cell) {
      float d = length(cell + (scramble(cell) & 255) / 255.0 - at);
      searches++;
      if (d < best.distance) { best.distance = d; best.cell = cell; }
    }

    void swell(inout appdata_full v, out Input o) {
      o = (Input)0;
      o.height = mul(FOLD, v.vertex.xyz).y;
      v.vertex.xyz += v.normal * 0.02 * _SinTime.w;
    }

    void surf(Input IN, inout SurfaceOutputStandard o) {
      Nearest best = { 9, 0, 0, 0 };
      float3 at = IN.worldPos * _Cells;
      [loop] for (int k = 0; k < 27; ++k) {
        if (k == 26) continue;
        consider(best, at, floor(at) + int3(k % 3, k / 3 % 3, k / 9) - 1);
      }
      switch (scramble(best.cell).x >> 30) {
        case 0: o.Metallic = 1; break;
        default: do o.Smoothness += 0.25; while (o.Smoothness < IN.height);
      }
      o.Albedo = lerp(float3(0.2, 0.4, 0.9), 1, SHAPE(best.distance));
      o.Normal = UnpackNormal(_BumpMap.Sample(sampler_BumpMap, IN.uv_BumpMap));
      o.Alpha = searches > 0 ? 1 : 0;
    }
    ENDCG
  }
}
