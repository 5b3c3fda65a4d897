// What holds for a whole view. Positions are in world axes and relative to the eye, which keeps float32 exact enough.
layout(std140) uniform Frame {
    mat4 clip_from_world;
    mat4 light_from_world;  // centred on the shadows' focus
    vec4 cascades[2];       // from light space to the atlas: xyz is added, after scaling by w
    vec4 shadow_reach;      // where the near cascade ends, where all shadow ends, and each cascade's texel
    vec3 sun;
    float haze;             // one over the distance at which haze hides half
    vec3 up;
    float metre;
    vec3 fill;              // a level direction that shaded walls are lit from, so that their corners show
    vec3 zenith;
    float point_scale;      // pixels across a unit at w = 1
    vec3 horizon;
    float grid;             // the spacing of the lines on unpainted surfaces
    vec3 forward;
    float shade_light;      // multiplies all ambient light
    vec3 grid_origin;
    float sight_start;      // the depth that distances are counted from
};

vec3 sky_color(float rise) {
    float height = 1.0 - max(rise, 0.0);
    vec3 below = horizon * mix(vec3(0.16, 0.18, 0.22), vec3(1.0), 1.0 / (1.0 + 30.0 * min(rise, 0.0) * rise));
    return mix(zenith, below, height * height * height * height);
}
