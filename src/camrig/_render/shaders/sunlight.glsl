// How much of the sun reaches a point, from 0 to 1.
uniform sampler2DShadow shadow_atlas;
in vec3 light_position;
#ifdef NO_FLAT_FACES
in vec3 light_normal;
#endif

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

// Stepping off the surface by about the filter's width keeps it from shadowing itself.
vec3 tilt(vec3 normal) {
#ifdef NO_FLAT_FACES
    vec3 turned = gl_FrontFacing ? light_normal : -light_normal;
#else
    vec3 turned = mat3(light_from_world) * normal;
#endif
    return turned * 1.9 - vec3(0.0, 0.0, 0.6);
}

float sunlight(vec3 normal) {
    const vec3 TO_ATLAS = vec3(0.5, 1.0, 0.125);
#ifdef ONE_CASCADE
    const float near = 0.0, faded = 0.0;
#else
    float reach = max(abs(light_position.x), abs(light_position.y));
    float near = step(reach, shadow_reach.x), faded = min(5.0 * reach / shadow_reach.y - 4.0, 1.0);
#endif
    vec4 cascade = mix(cascades[1], cascades[0], near);
    vec3 at = light_position + tilt(normal) * mix(shadow_reach.w, shadow_reach.z, near);
    vec3 place = at * (cascade.w * TO_ATLAS) + cascade.xyz;
    vec2 off_centre = abs(vec2(2.0 * place.x - 1.5 + near, place.y - 0.5));
    return max(filtered(place), max(step(0.498, max(off_centre.x, off_centre.y)), faded));
}
