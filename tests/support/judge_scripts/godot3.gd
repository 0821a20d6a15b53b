# Reads questions.json, a list of {path, clip, times}, and writes to answers.json where Godot 3 puts each bone, which
# clips loop, and how far an AnimationTree's root motion has carried the creature by the last of the times.
extends SceneTree

const STEP_S = 1.0 / 30


func first_of(kind, node):
	if node.is_class(kind):
		return node
	for child in node.get_children():
		var found = first_of(kind, child)
		if found:
			return found
	return null


func listed(vector):
	return [vector.x, vector.y, vector.z]


func root_motion(scene, player, skeleton, clip, until_s):
	var tree = AnimationTree.new()
	scene.add_child(tree)
	tree.tree_root = AnimationNodeAnimation.new()
	tree.tree_root.animation = clip
	tree.anim_player = tree.get_path_to(player)
	tree.root_motion_track = "%s:%s" % [scene.get_path_to(skeleton), skeleton.get_bone_name(0)]
	tree.process_mode = AnimationTree.ANIMATION_PROCESS_MANUAL
	tree.active = true
	tree.advance(0)
	var carried = Transform()
	for _step in range(round(until_s / STEP_S)):
		tree.advance(STEP_S)
		var moved = tree.get_root_motion_transform()
		carried = Transform(carried.basis * moved.basis, carried.origin + moved.origin)
	return {"travel": listed(carried.origin), "heading": carried.basis.get_euler().y}


func answer(question):
	var scene = load(question.path).instance()
	root.add_child(scene)
	var player = first_of("AnimationPlayer", scene)
	var skeleton = first_of("Skeleton", scene)
	var found = {"joints": {}, "clips": Array(player.get_animation_list()), "loops": []}
	for clip in found.clips:
		if player.get_animation(clip).loop:
			found.loops.append(clip)
	player.play(question.clip)
	for time in question.times:
		player.seek(time, true)
		for bone in range(skeleton.get_bone_count()):
			var name = skeleton.get_bone_name(bone)
			var place = (skeleton.global_transform * skeleton.get_bone_global_pose(bone)).origin
			found.joints[name] = found.joints.get(name, []) + [listed(place)]
	player.stop()
	found.root_motion = root_motion(scene, player, skeleton, question.clip, question.times[-1])
	return found


func _idle(_delta):
	var file = File.new()
	file.open("res://questions.json", File.READ)
	var answers = []
	for question in parse_json(file.get_as_text()):
		answers.append(answer(question))
	file.open("res://answers.json", File.WRITE)
	file.store_string(to_json(answers))
	file.close()
	quit()
