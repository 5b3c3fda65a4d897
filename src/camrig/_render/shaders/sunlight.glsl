// How much of the sun reaches a point, from 0 to 1.
uniform sampler2DShadow shadow_atlas;

float filtered(vec3 place) {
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
    vec4 cascade = near ? cascades[0] : cascades[1];
    vec3 place = (at + tilt * (near ? shadow_reach.z : shadow_reach.w)) * (cascade.w * vec3(0.5, 1.0, 0.125)) + cascade.xyz;
    vec2 off_centre = abs(vec2(2.0 * place.x - (near ? 0.5 : 1.5), place.y - 0.5));
    float beyond = max(step(0.498, max(off_centre.x, off_centre.y)), 5.0 * reach / shadow_reach.y - 4.0);
    return max(filtered(place), min(beyond, 1.0));
}
