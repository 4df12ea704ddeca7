// Bands of light with a rim and an outline.
Shader "Examples/Toon"
{
    Properties
    {
        [Header(Surface)] _Color ("Colour", Color) = (1, 0.5, 0.2, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        [IntRange] _Bands ("Bands", Range(1, 8)) = 3
        [Toggle] _Rim ("Rim light", Float) = 1 // shows the silhouette
        _Width ("Outline width", Range(0, 0.1)) = 0.02
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 2
    }

    CGINCLUDE
    #include "UnityCG.cginc"
    #include "bands.cginc"

    float _Width; // in object space
    ENDCG

    SubShader
    {
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry+10" }

        // The back faces, pushed outwards.
        Pass
        {
            Name "OUTLINE"
            Cull Front

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag

            float4 vert(appdata_base v) : SV_POSITION
            {
                return UnityObjectToClipPos(v.vertex + v.normal * _Width);
            }

            fixed4 frag() : SV_Target { return fixed4(0, 0, 0, 1); }
            ENDCG
        }

        Pass
        {
            Tags { "LightMode" = "ForwardBase" }
            Cull [_Cull]

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fwdbase
            #pragma shader_feature _RIM_ON
            #include "AutoLight.cginc"

            // How sharply the rim falls off.
            #define RIM_POWER 4

            fixed4 _Color;
            sampler2D _MainTex;
            float4 _MainTex_ST;
            int _Bands;

            struct v2f
            {
                float4 pos : SV_POSITION;
                float2 uv : TEXCOORD0;
                float3 normal : TEXCOORD1; // in world space
                float3 view : TEXCOORD2;
                SHADOW_COORDS(3)
            };

            v2f vert(appdata_base v)
            {
                v2f o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                o.normal = UnityObjectToWorldNormal(v.normal);
                o.view = WorldSpaceViewDir(v.vertex);
                TRANSFER_SHADOW(o)
                return o;
            }

            fixed4 frag(v2f i) : SV_Target
            {
                float3 normal = normalize(i.normal);
                /* The shadow goes in before
                 * the bands are cut. */
                float end = dot(normal, _WorldSpaceLightPos0) * SHADOW_ATTENUATION(i);
                float levels[2];
                levels[0] = banded(end, _Bands);
                fixed4 color = tex2D(_MainTex, i.uv) * _Color;
                color.rgb *= UNITY_LIGHTMODEL_AMBIENT + _LightColor0 * levels[0];
            #ifdef _RIM_ON
                color.rgb += pow(1 - saturate(dot(normal, normalize(i.view))), RIM_POWER); // Schlick's, nearly
            #endif
                return color;
            }
            ENDCG
        }
    }
    Fallback "Diffuse"
}
