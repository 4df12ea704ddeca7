#ifdef VERTEX
void main() { gl_Position = vec4(position.xy, 0.0, 1.0); }
#else
void main() {
  vec2 q = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
  vec3 glow = vec3(0.0);
  for (int n = 1; n <= 4; n++) {
    float k = float(n);
    q += 0.35 * vec2(sin(q.y * k + time), cos(q.x * k * 1.3));
    float radius = length(q) + 0.05, angle = atan(q.y, q.x), wave = 0.5 + 0.5 * sin(3.0 * angle + 4.0 * log(radius));
    glow += pow(wave + 0.01, 1.5 + 0.7 * k) * exp(-0.7 * radius) * (0.5 + 0.5 * cos(radius * 2.0 + vec3(0.0, 1.0, 2.0) + k));
  }
  result = vec4(pow(glow * 0.6 + 0.001, vec3(0.7)), 1.0);
}
#endif
