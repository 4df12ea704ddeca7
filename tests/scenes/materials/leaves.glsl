#ifdef FRAGMENT
uniform vec4 p_color;
uniform sampler2D p_blades;
void main() {
  vec2 cell = fract(uv * 3.0) - 0.5;
  vec3 blade = texture(p_blades, uv).rgb;
  if (0.24 - abs(cell.x) - cell.y * cell.y < 0.0) discard;
  result = vec4(blade * p_color.rgb * (ambient + light_color[0] * abs(dot(normalize(normal), light_vector[0]))), 1.0);
}
#endif
