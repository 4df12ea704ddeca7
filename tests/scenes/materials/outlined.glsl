#if PASS == 1
#ifdef VERTEX
void main() { gl_Position = mvp * vec4(position + vertex_normal * 0.04, 1.0); }
#else
void main() { result = vec4(vec3(0.01), 1.0); }
#endif
#elif defined(FRAGMENT)
uniform vec4 p_color;
void main() {
  vec3 n = normalize(normal), to_light = light_vector[PASS - 2], color = light_color[PASS - 2];
#if PASS > 2
  to_light -= world_pos;
  color /= dot(to_light, to_light);
  to_light = normalize(to_light);
#endif
  float highlight = pow(saturate(dot(n, normalize(to_light + normalize(camera_pos - world_pos)))), 32.0);
  result = vec4(color * (p_color.rgb * saturate(dot(n, to_light)) + highlight) + (PASS == 2 ? ambient : vec3(0.0)), 1.0);
}
#endif
