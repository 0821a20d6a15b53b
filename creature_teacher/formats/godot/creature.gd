extends CharacterBody3D
## A creature that plays at once, in Godot 4.3 or later. Its scene holds the names of its clips and markers.
## To drive it from your own code, turn off `player_controlled`, set `speed`, and call `play()` and `resume()`.

## A clip has passed one of its markers.
signal marker(marker_name: String, clip: String)

const MOVING := "(moving)"

## Up walks, Shift and Up runs, Left and Right steer, and Space plays the first one-shot.
@export var player_controlled := true
## Metres a second. Idle, walk and run are blended to match it.
@export var speed := 0.0
@export var turn_degrees_a_second := 120.0
@export var falls := true

@export_group("Clips")
@export var uses_root_motion := true
@export var forward := Vector3.BACK
## The speed and the length in seconds of the walk, and of the run.
@export var gait_speeds := PackedFloat32Array()
@export var gait_lengths := PackedFloat32Array()
@export var loops := PackedStringArray()
## These play once, over whatever the creature is doing.
@export var one_shots := PackedStringArray()
## These go on, or hold their last pose, until `resume()`.
@export var states := PackedStringArray()
## For each clip, a list of [name, seconds].
@export var markers := {}

var _eased_speed := 0.0
var _state := MOVING

@onready var _tree: AnimationTree = $AnimationTree
@onready var _player: AnimationPlayer = $Model/AnimationPlayer


func _ready() -> void:
	for clip in _player.get_animation_list():
		_prepare(clip, _player.get_animation(clip))
	for skeleton: Skeleton3D in $Model.find_children("*", "Skeleton3D"):
		var bone := _tree.root_motion_track.get_concatenated_subnames()
		if skeleton.find_bone(bone) >= 0:
			_tree.root_motion_track = NodePath("%s:%s" % [$Model.get_path_to(skeleton), bone])
	resume()


func _physics_process(delta: float) -> void:
	if player_controlled:
		_follow_keys(delta)
	_eased_speed = lerpf(_eased_speed, speed, 1.0 - exp(-8.0 * delta))
	_tree.set("parameters/Moving/blend_position", _eased_speed)
	_tree.set("parameters/Pace/scale", _pace())
	var over_ground := Vector3.ZERO
	if uses_root_motion:
		quaternion = (quaternion * _tree.get_root_motion_rotation()).normalized()
		var unturned := _tree.get_root_motion_rotation_accumulator().inverse()
		over_ground = global_basis * (unturned * _tree.get_root_motion_position()) / delta
	elif _state == MOVING:
		over_ground = global_basis * forward * _eased_speed
	velocity = Vector3(over_ground.x, velocity.y, over_ground.z)
	if falls and not is_on_floor():
		velocity += get_gravity() * delta
	move_and_slide()


func play(clip: String) -> void:
	if clip in one_shots:
		_tree.set("parameters/Action/transition_request", clip)
		_tree.set("parameters/OneShot/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)
	elif clip == MOVING or clip in states:
		_state = clip
		_tree.set("parameters/State/transition_request", clip)
	else:
		push_warning("There is no one-shot or state called %s. Set `speed` to walk or run." % clip)


## Goes back to standing, walking and running.
func resume() -> void:
	play(MOVING)


func _follow_keys(delta: float) -> void:
	speed = 0.0
	if Input.is_action_pressed("ui_up") and not gait_speeds.is_empty():
		speed = gait_speeds[-1] if Input.is_key_pressed(KEY_SHIFT) else gait_speeds[0]
	rotate_y(Input.get_axis("ui_right", "ui_left") * deg_to_rad(turn_degrees_a_second) * delta)
	if Input.is_action_just_pressed("ui_accept") and not one_shots.is_empty():
		play(one_shots[0])


## The run is stretched to the walk's length so that their steps keep time. This rate gives the blend its speed.
func _pace() -> float:
	if gait_speeds.is_empty() or _eased_speed <= gait_speeds[0]:
		return 1.0
	var stride := gait_speeds[0] * gait_lengths[0]
	if gait_speeds.size() > 1:
		var share := minf(inverse_lerp(gait_speeds[0], gait_speeds[1], _eased_speed), 1.0)
		stride = lerpf(stride, gait_speeds[1] * gait_lengths[1], share)
	return _eased_speed * gait_lengths[0] / stride


## Every creature of this kind shares the animation, so only the first adds its markers.
func _prepare(clip: String, animation: Animation) -> void:
	animation.loop_mode = Animation.LOOP_LINEAR if clip in loops else Animation.LOOP_NONE
	if animation.has_meta("marked"):
		return
	animation.set_meta("marked", true)
	for entry: Array in markers.get(clip, []):
		var track := animation.add_track(Animation.TYPE_METHOD)
		animation.track_set_path(track, NodePath(".."))
		animation.track_insert_key(track, entry[1], {"method": &"_on_marker", "args": [entry[0], clip]})


func _on_marker(marker_name: String, clip: String) -> void:
	marker.emit(marker_name, clip)
