// What a sprite shader includes. Its names are too common to be among those that every program has.
#pragma once

sampler2D _MainTex;
fixed4 _Color = 1;
float2 _Flip = 1;

struct appdata_t { float4 vertex : POSITION; float4 color : COLOR; float2 texcoord : TEXCOORD0; };
struct v2f { float4 vertex : SV_POSITION; float4 color : COLOR; float2 texcoord : TEXCOORD0; };

float4 UnityFlipSprite(float3 position, float2 flip) { return float4(position * float3(flip, 1), 1); }
float4 SampleSpriteTexture(float2 uv) { return tex2D(_MainTex, uv); }

v2f SpriteVert(appdata_t v) {
    float4 position = UnityObjectToClipPos(UnityFlipSprite(v.vertex, _Flip));
#ifdef PIXELSNAP_ON
    position = UnityPixelSnap(position);
#endif
    return (v2f){position, v.color * _Color * _RendererColor, v.texcoord};
}

float4 SpriteFrag(v2f i) : SV_Target {
    float4 color = SampleSpriteTexture(i.texcoord) * i.color;
    return color * float4(color.aaa, 1);
}
