#ifdef FRAGMENT
void main() {
  vec3 facet = normalize(cross(dFdx(world_pos), dFdy(world_pos))), at = world_pos * vec3(1.0, 3.0, 1.0);
  vec3 ink = saturate(1.2 - abs(fract(at + 0.5) - 0.5) / (fwidth(at) + 1e-5));
  vec3 paper = mix(vec3(0.1, 0.3, 0.2), vec3(0.8, 0.7, 0.4), saturate(world_pos.y * 0.4 + 0.5));
  result = vec4(paper * (ambient + light_color[0] * saturate(dot(facet, light_vector[0]))) * (1.0 - 0.6 * ink.y) * (1.0 - 0.3 * max(ink.x, ink.z)), 1.0);
}
#endif
