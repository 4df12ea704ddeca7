#ifdef FRAGMENT
uniform sampler2D p_heights, p_stone;
void main() {
  vec3 ray = normalize(world_pos - camera_pos);
  vec2 stride = vec2(ray.x, -ray.z) / -ray.y * (0.05 / 16.0), at = uv * 2.0;
  float depth = 0.0, gap = 0.0, last_gap = 0.0;
  for (int k = 0; k < 16; k++) {
    last_gap = gap;
    gap = 1.0 - textureLod(p_heights, at, 0.0).a - depth;
    if (gap <= 0.0) break;
    at += stride;
    depth += 1.0 / 16.0;
  }
  float back = saturate(gap / min(gap - last_gap, -1e-4));
  result = vec4(textureLod(p_stone, (at - stride * back) * 2.0, 0.0).rgb * (1.6 - 1.2 * (depth - back / 16.0)), 1.0);
}
#endif
