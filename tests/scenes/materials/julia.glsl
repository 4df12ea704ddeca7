#ifdef VERTEX
void main() { gl_Position = vec4(position.xy, 0.0, 1.0); }
#else
void main() {
  vec2 z = (2.0 * gl_FragCoord.xy - resolution) / resolution.y, c = vec2(-0.62, 0.52 + 0.02 * sin(time));
  int trips = 0;
  while (trips < 24 && dot(z, z) < 4.0) {
    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    trips++;
  }
  result = vec4(vec3(1.0, 0.7, 0.3) * (float(trips) / 24.0) + vec3(0.0, 0.05, 0.15) * float(trips % 2), 1.0);
}
#endif
