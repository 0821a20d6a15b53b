/* A stand-in for SteamVR's vrclient, which Valve's real loader opens. It answers from `world`, which a test sets,
 * and notes every misuse in `world.complaints`. It checks our calls and pixels, not how SteamVR behaves.
 * generated.h gives the types, constants and table slots of the installed `openvr` package. */

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "generated.h"

enum { LEFT, RIGHT, HANDS };
enum { GL_TEXTURE_2D = 0xDE1, GL_WIDTH = 0x1000, GL_HEIGHT = 0x1001, GL_FORMAT = 0x1003, GL_BYTES = 0x1401 };
enum { GL_RGB = 0x1907, GL_RGBA8 = 0x8058, GL_PACK_ALIGNMENT = 0xD05 };
enum { SET_HANDLE = 900, FIRST_HAND_HANDLE = 700, FIRST_ACTION_HANDLE = 100 };

World world;

/* What the program has done since it connected. */
static struct {
    int is_scene, has_manifest, has_application, has_waited, has_updated, submitted[HANDS], space;
} session;

static int complain(int code, const char *format, ...) {
    size_t used = strlen(world.complaints);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(world.complaints + used, sizeof world.complaints - used - 1, format, arguments);
    va_end(arguments);
    strncat(world.complaints, "\n", sizeof world.complaints - strlen(world.complaints) - 1);
    return code;
}

#define REQUIRE(condition, code, ...) \
    if (!(condition)) return complain(code, __VA_ARGS__)
#define REQUIRE_CONNECTED(code) REQUIRE(world.connected, code, "%s after shutdown", __func__)

static int is_sound_path(const char *path) {
    return path[0] == '/' && !strstr(path, "/../") && !strstr(path, "/./") && !access(path, R_OK);
}

/* IVRSystem */

static void getRecommendedRenderTargetSize(uint32_t *width, uint32_t *height) {
    *width = world.eye_size_px[0], *height = world.eye_size_px[1];
}

static void getProjectionRaw(int eye, float *left, float *right, float *top, float *bottom) {
    const float *tangents = world.tangents[eye];
    *left = tangents[0], *right = tangents[1], *top = tangents[2], *bottom = tangents[3];
}

static HmdMatrix34_t getEyeToHeadTransform(int eye) { return world.head_from_eye[eye]; }

static HiddenAreaMesh_t getHiddenAreaMesh(int eye, int type) {
    if (type != k_eHiddenAreaMesh_Standard) complain(0, "asked for a mesh that is not the hidden area");
    return (HiddenAreaMesh_t){world.hidden_triangles ? world.hidden_area[eye] : NULL, world.hidden_triangles};
}

static int getTrackedDeviceClass(uint32_t index) {
    return index == 0 ? TrackedDeviceClass_HMD : index <= HANDS ? TrackedDeviceClass_Controller : 0;
}

static uint8_t isTrackedDeviceConnected(uint32_t index) {
    return index == 0 || (index <= HANDS && world.hands[index - 1].pose.bDeviceIsConnected);
}

static float getFloatTrackedDeviceProperty(uint32_t index, int property, int *error) {
    *error = index == 0 && property == Prop_DisplayFrequency_Float ? 0 : TrackedProp_UnknownProperty;
    return *error ? 0 : 90;
}

static uint32_t getStringTrackedDeviceProperty(uint32_t index, int property, char *out, uint32_t room, int *error) {
    const char *text = property == Prop_ControllerType_String && index ? world.hands[index - 1].controller_type
                       : property == Prop_ModelNumber_String            ? "Stand-in"
                       : property == Prop_ManufacturerName_String       ? "Test"
                                                                        : NULL;
    uint32_t size = text ? strlen(text) + 1 : 0;
    *error = !text ? TrackedProp_UnknownProperty : size > room ? TrackedProp_BufferTooSmall : 0;
    if (!*error) strcpy(out, text);
    return size;
}

static uint8_t pollNextEvent(VREvent_t *event, uint32_t size) {
    REQUIRE_CONNECTED(0);
    REQUIRE(session.has_manifest, 0, "events polled before the action manifest was set");
    REQUIRE(size == sizeof *event, 0, "an event of the wrong size");
    if (!world.event_count) return 0;
    memset(event, 0, size);
    memcpy(event, world.events, sizeof *world.events);
    memmove(world.events, world.events + 1, --world.event_count * sizeof *world.events);
    return 1;
}

static uint8_t isInputAvailable(void) { return !world.dashboard; }
static uint8_t shouldApplicationPause(void) { return world.dashboard; }
static void acknowledgeQuit_Exiting(void) { world.quit_acknowledged = 1; }
static const char *getRuntimeVersion(void) { return "0.0.1"; }

/* IVRApplications */

static int addApplicationManifest(const char *path, uint8_t temporary) {
    int invalid = VRApplicationError_InvalidManifest;
    REQUIRE(is_sound_path(path), invalid, "the application manifest's path is not absolute and plain: %s", path);
    REQUIRE(temporary, invalid, "a lasting manifest would outlive the installation");
    if (world.application_error) return world.application_error;
    REQUIRE(world.load_application(path), invalid, "the application manifest is unsound");
    return session.has_application = 1, 0;
}

static int identifyApplication(uint32_t process, const char *key) {
    int unknown = VRApplicationError_UnknownApplication;
    REQUIRE(session.has_application && !strcmp(key, world.application_key), unknown, "unknown application %s", key);
    REQUIRE(process == 0 || process == (uint32_t)getpid(), unknown, "identified another process");
    REQUIRE(!session.has_manifest, unknown, "identified after the bindings were chosen");
    return world.identified = 1, 0;
}

/* IVRCompositor */

static void setTrackingSpace(int space) { session.space = space; }

static int waitGetPoses(TrackedDevicePose_t *poses, uint32_t count, TrackedDevicePose_t *later, uint32_t later_count) {
    int failed = VRCompositorError_RequestFailed;
    REQUIRE_CONNECTED(failed);
    REQUIRE(session.is_scene, VRCompositorError_IsNotSceneApplication, "not a scene application");
    REQUIRE(poses && count && (later || !later_count), failed, "nowhere to put the poses");
    if (session.submitted[LEFT] != session.submitted[RIGHT]) complain(0, "only one eye was submitted");
    session.submitted[LEFT] = session.submitted[RIGHT] = session.has_updated = 0;
    session.has_waited = 1;
    world.frames++;
    if (world.wait_error) return world.wait_error;
    memset(poses, 0, count * sizeof *poses);
    poses[0] = world.head;
    return 0;
}

static void *gl(const char *name) {
    static void *library;
    if (!library) library = dlopen("libGL.so.1", RTLD_NOW);
    return dlsym(library, name);
}

#define GL(result, name, ...) ((result(*)(__VA_ARGS__))gl(#name))

static int texture_property(int which) {
    int value = 0;
    GL(void, glGetTexLevelParameteriv, int, int, int, int *)(GL_TEXTURE_2D, 0, which, &value);
    return value;
}

/* Like SteamVR, it leaves the texture bound, and an error waiting. */
static int take_texture(int eye, unsigned name) {
    int invalid = VRCompositorError_InvalidTexture;
    REQUIRE(GL(uint8_t, glIsTexture, unsigned)(name), invalid, "no such texture in the current context");
    if (!session.submitted[!eye]) REQUIRE(!GL(int, glGetError, void)(), invalid, "a GL error was waiting");
    while (GL(int, glGetError, void)()) continue;
    GL(void, glBindTexture, int, unsigned)(GL_TEXTURE_2D, name);
    REQUIRE(!GL(int, glGetError, void)(), invalid, "not a single-sample 2D texture");
    REQUIRE(texture_property(GL_FORMAT) == GL_RGBA8, VRCompositorError_TextureUsesUnsupportedFormat, "not RGBA8");
    REQUIRE(texture_property(GL_WIDTH) == world.eye_size_px[0] && texture_property(GL_HEIGHT) == world.eye_size_px[1],
            invalid, "not the recommended size");
    if (world.pixels[eye]) {
        GL(void, glPixelStorei, int, int)(GL_PACK_ALIGNMENT, 1);
        GL(void, glGetTexImage, int, int, int, int, void *)(GL_TEXTURE_2D, 0, GL_RGB, GL_BYTES, world.pixels[eye]);
    }
    GL(void, glEnable, int)(-1);
    world.submits++;
    return 0;
}

static int submit(int eye, const Texture_t *texture, const void *bounds, int flags) {
    int invalid = VRCompositorError_InvalidTexture;
    REQUIRE_CONNECTED(invalid);
    REQUIRE(session.has_waited, VRCompositorError_DoNotHaveFocus, "submitted before waiting for poses");
    REQUIRE(!session.submitted[eye], VRCompositorError_AlreadySubmitted, "an eye was submitted twice");
    REQUIRE(texture->eType == TextureType_OpenGL && texture->eColorSpace == ColorSpace_Gamma && !bounds && !flags,
            invalid, "not a whole, display-encoded OpenGL texture");
    int code = world.submit_error ? world.submit_error : world.wait_error;
    if (!code) code = take_texture(eye, (uintptr_t)texture->handle);
    session.submitted[eye] = 1;
    return code;
}

/* IVRInput */

static int setActionManifestPath(const char *path) {
    REQUIRE(is_sound_path(path), VRInputError_InvalidParam, "the manifest's path is not absolute and plain: %s", path);
    if (world.input_error) return world.input_error;
    if (world.ipc_errors) return world.ipc_errors--, VRInputError_IPCError;
    REQUIRE(world.load_actions(path), VRInputError_InvalidParam, "the action manifest is unsound");
    return session.has_manifest = 1, 0;
}

static int getActionSetHandle(const char *name, uint64_t *handle) {
    REQUIRE(session.has_manifest && !strcmp(name, world.action_set), VRInputError_NameNotFound, "no set %s", name);
    return *handle = SET_HANDLE, 0;
}

static int getActionHandle(const char *name, uint64_t *handle) {
    for (int index = 0; session.has_manifest && index < world.action_count; index++)
        if (!strcmp(name, world.actions[index].name)) return *handle = FIRST_ACTION_HANDLE + index, 0;
    return complain(VRInputError_NameNotFound, "%s is not in the manifest", name);
}

static int getInputSourceHandle(const char *path, uint64_t *handle) {
    int is_right = !strcmp(path, "/user/hand/right");
    REQUIRE(is_right || !strcmp(path, "/user/hand/left"), VRInputError_NameNotFound, "no source %s", path);
    return *handle = FIRST_HAND_HANDLE + is_right, 0;
}

static int updateActionState(const VRActiveActionSet_t *sets, uint32_t size, uint32_t count) {
    int invalid = VRInputError_InvalidParam;
    REQUIRE_CONNECTED(invalid);
    REQUIRE(size == sizeof *sets, invalid, "an action set of the wrong size");
    REQUIRE(count == 1 && sets->ulActionSet == SET_HANDLE, VRInputError_NoActiveActionSet, "no set is active");
    REQUIRE(session.has_waited && !session.has_updated, invalid, "actions are updated once a frame, after the wait");
    session.has_updated = 1;
    return world.input_error;
}

static const BoundAction *action_of(uint64_t handle, const char *type, uint64_t device) {
    uint64_t index = handle - FIRST_ACTION_HANDLE;
    if (index < (uint64_t)world.action_count && !strncmp(world.actions[index].type, type, strlen(type)) &&
        (!device || device - FIRST_HAND_HANDLE < HANDS))
        return world.actions + index;
    complain(0, "not the handle of a %s action and a hand", type);
    return NULL;
}

static int gives(const BoundAction *action, int hand, uint64_t device) {
    int is_asked = !device || device == (uint64_t)FIRST_HAND_HANDLE + hand;
    return is_asked && action->inputs[hand] >= 0 && world.hands[hand].pose.bDeviceIsConnected;
}

#define BEGIN_READING(type)                                                               \
    REQUIRE(session.has_updated, VRInputError_NoData, "an action read before its update"); \
    REQUIRE(size == sizeof *data, VRInputError_InvalidParam, "data of the wrong size");    \
    const BoundAction *action = action_of(handle, type, device);                           \
    if (!action) return VRInputError_WrongType;                                            \
    memset(data, 0, size)

static int getDigitalActionData(uint64_t handle, InputDigitalActionData_t *data, uint32_t size, uint64_t device) {
    BEGIN_READING("boolean");
    for (int hand = LEFT; hand < HANDS && !world.dashboard; hand++)
        if (gives(action, hand, device)) {
            data->bActive = 1;
            data->bState |= world.hands[hand].inputs[action->inputs[hand]][0] > 0.5f;
        }
    return 0;
}

static int getAnalogActionData(uint64_t handle, InputAnalogActionData_t *data, uint32_t size, uint64_t device) {
    BEGIN_READING("vector");
    for (int hand = LEFT; hand < HANDS && !world.dashboard; hand++)
        if (gives(action, hand, device)) {
            const float *value = world.hands[hand].inputs[action->inputs[hand]];
            data->bActive = 1, data->x = value[0], data->y = value[1];
        }
    return 0;
}

static int getPoseActionDataForNextFrame(uint64_t handle, int space, InputPoseActionData_t *data, uint32_t size,
                                         uint64_t device) {
    /* A skeleton's action also gives the pose that its root stands at. */
    uint64_t index = handle - FIRST_ACTION_HANDLE;
    int is_skeleton = index < (uint64_t)world.action_count && !strcmp(world.actions[index].type, "skeleton");
    BEGIN_READING(is_skeleton ? "skeleton" : "pose");
    REQUIRE(space == session.space, VRInputError_InvalidParam, "the hands and the head are in different spaces");
    for (int hand = LEFT; hand < HANDS; hand++)
        if (gives(action, hand, device)) data->bActive = 1, data->pose = world.hands[hand].pose;
    return 0;
}

/* The hand that gives this skeleton just now, if any does. */
static const PhysicalHand *skeleton_of(const BoundAction *action) {
    world.skeleton_calls++;
    for (int hand = LEFT; action && hand < HANDS; hand++)
        if (gives(action, hand, 0) && !world.hands[hand].skeleton_is_inactive) return world.hands + hand;
    return NULL;
}

static int getSkeletalActionData(uint64_t handle, InputSkeletalActionData_t *data, uint32_t size) {
    uint64_t device = 0;
    BEGIN_READING("skeleton");
    const PhysicalHand *hand = skeleton_of(action);
    if (hand) data->bActive = 1, data->activeOrigin = FIRST_HAND_HANDLE + (hand - world.hands);
    return 0;
}

static int getSkeletalTrackingLevel(uint64_t handle, int *level) {
    const PhysicalHand *hand = skeleton_of(action_of(handle, "skeleton", 0));
    return hand ? *level = hand->tracking_level, 0 : VRInputError_NoData;
}

static int getSkeletalBoneData(uint64_t handle, int space, int range, VRBoneTransform_t *bones, uint32_t count) {
    const PhysicalHand *hand = skeleton_of(action_of(handle, "skeleton", 0));
    REQUIRE(hand, VRInputError_NoData, "bones read from a skeleton that is not active");
    REQUIRE(count == sizeof hand->bones_m / sizeof *hand->bones_m, VRInputError_InvalidBoneCount, "not 31 bones");
    REQUIRE(space == VRSkeletalTransformSpace_Model, VRInputError_InvalidParam, "the stand-in has only model space");
    REQUIRE(range == VRSkeletalMotionRange_WithoutController, VRInputError_InvalidParam, "a hand round a controller");
    for (uint32_t bone = 0; bone < count; bone++) {
        const float *at = hand->bones_m[bone];
        bones[bone] = (VRBoneTransform_t){{{at[0], at[1], at[2], 1}}, {1, 0, 0, 0}};
    }
    return 0;
}

static int triggerHapticVibrationAction(uint64_t handle, float delay_s, float duration_s, float hertz, float amplitude,
                                        uint64_t device) {
    const BoundAction *action = action_of(handle, "vibration", device);
    if (!action) return VRInputError_WrongType;
    REQUIRE(delay_s >= 0 && duration_s > 0 && duration_s < 1 && hertz > 0 && amplitude > 0 && amplitude <= 1,
            VRInputError_InvalidParam, "a vibration that is silent or out of range");
    for (int hand = LEFT; hand < HANDS; hand++)
        if (gives(action, hand, device)) world.hands[hand].vibrations++, world.hands[hand].vibration_s = duration_s;
    return 0;
}

/* The tables, and IVRClientCore */

static void unexpected(void) {
    fputs("the stand-in runtime was asked for a function that it does not have\n", stderr);
    abort();
}

static struct {
    const char *version;
    void *table[128];
} interfaces[] = {INTERFACES};

static int Init(void *core, int type, const char *startup) {
    REQUIRE(!world.connected, VRInitError_Init_AlreadyRunning, "connected twice");
    if (world.init_error || !world.present) return world.init_error ? world.init_error : VRInitError_Init_HmdNotFound;
    memset(&session, 0, sizeof session);
    session.is_scene = type == VRApplication_Scene, session.space = -1;
    return world.connected = 1, 0;
}

static void Cleanup(void *core) {
    int has_context = GL(void *, glXGetCurrentContext, void)() != NULL;
    if (session.submitted[LEFT] && !has_context) complain(0, "shut down after the GL context had gone");
    world.connected = 0;
}

static void *table_of(const char *version) {
    for (size_t index = 0; index < sizeof interfaces / sizeof *interfaces; index++) {
        if (strcmp(version, interfaces[index].version) || !strcmp(version, world.missing_interface)) continue;
        for (void **slot = interfaces[index].table; slot < interfaces[index].table + 128; slot++)
            if (!*slot) *slot = unexpected;
        return interfaces[index].table;
    }
    return NULL;
}

static int IsInterfaceVersionValid(void *core, const char *version) {
    return table_of(version) ? 0 : VRInitError_Init_InterfaceNotFound;
}

static void *GetGenericInterface(void *core, const char *name, int *error) {
    void *table = strncmp(name, "FnTable:", 8) ? NULL : table_of(name + 8);
    if (error) *error = table ? 0 : VRInitError_Init_InterfaceNotFound;
    return table;
}

static uint8_t BIsHmdPresent(void *core) { return world.present; }
static const char *ErrorText(void *core, int error) { return "a stand-in's error"; }

void *VRClientCoreFactory(const char *name, int *code) {
    static void *methods[] = {Init,          Cleanup,   IsInterfaceVersionValid, GetGenericInterface,
                              BIsHmdPresent, ErrorText, ErrorText};
    static void **core = methods;
    return strcmp(name, "IVRClientCore_003") ? NULL : &core;
}
