// How much of the sun reaches a point, from 0 to 1.
uniform sampler2DShadow shadow_atlas;

float cascade_light(vec3 at, vec3 tilt, vec4 cascade, float texel) {
    vec3 place = (at + tilt * texel) * (cascade.w * vec3(0.5, 1.0, 0.125)) + cascade.xyz;
#ifdef SOFT_SHADOWS
    vec2 spread = 0.55 / vec2(textureSize(shadow_atlas, 0));
    return 0.25 * (
        texture(shadow_atlas, place + vec3(spread * vec2(1.3, 0.5), 0.0))
        + texture(shadow_atlas, place + vec3(spread * vec2(-0.5, 1.3), 0.0))
        + texture(shadow_atlas, place + vec3(spread * vec2(-1.3, -0.5), 0.0))
        + texture(shadow_atlas, place + vec3(spread * vec2(0.5, -1.3), 0.0))
    );
#else
    return texture(shadow_atlas, place);
#endif
}

float sunlight(vec3 point, vec3 normal) {
    vec3 at = (light_from_world * vec4(point, 1.0)).xyz;
    // Stepping off the surface by about the filter's width keeps it from shadowing itself.
    vec3 tilt = mat3(light_from_world) * normal * 1.9 - vec3(0.0, 0.0, 0.6);
    float reach = max(abs(at.x), abs(at.y));
    bool near = reach < shadow_reach.x;
    float light = cascade_light(at, tilt, near ? cascades[0] : cascades[1], near ? shadow_reach.z : shadow_reach.w);
    return max(light, clamp(5.0 * reach / shadow_reach.y - 4.0, 0.0, 1.0));
}
