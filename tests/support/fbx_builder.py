"""A small ASCII FBX file made on the spot: a flat arm, 200 units long, with an elbow halfway."""

import numpy as np

TICKS_PER_S = 46_186_158_000
# The outline is concave at point 1, seen from +Z.
POINTS = np.array([[0, 0, 0], [2, 50, 0], [20, 50, 0], [20, 200, 0], [-20, 200, 0], [-20, 50, 0]], float)
MESH, SHOULDER, ELBOW, MATERIAL, SHAPE_CHANNEL = 1, 2, 3, 4, 5
_GEOMETRY = 6


def array(name, values):
    values = np.ravel(values).tolist()
    return f"{name}: *{len(values)} {{\n a: {','.join(map(str, values))}\n}}\n"


def properties(**values):
    rows = (
        f'P: "{name.replace("_", " ")}", "", "", "A",{",".join(map(str, np.ravel(value).tolist()))}\n'
        for name, value in values.items()
    )
    return f"Properties70: {{\n{''.join(rows)}}}\n"


class FbxArm:
    def __init__(self, *, skinned=True, mesh_properties=None, material_properties=None, **settings):
        self.settings = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0}
        self.settings |= {"CoordAxisSign": 1, "UnitScaleFactor": 1.0, **settings}
        self.objects, self.connections = [], []
        self.add("Model", "Skin", "Mesh", properties(**(mesh_properties or {})), 0, number=MESH)
        self.add("Model", "Shoulder", "LimbNode", "", 0, number=SHOULDER)
        self.add("Model", "Elbow", "LimbNode", properties(Lcl_Translation=(0, 100, 0)), SHOULDER, number=ELBOW)
        paint = properties(**{"DiffuseColor": (0.2, 0.4, 0.6), **(material_properties or {})})
        self.add("Material", "Paint", "", 'ShadingModel: "lambert"\n' + paint, MESH, number=MATERIAL)
        uvs = 'MappingInformationType: "ByVertice"\nReferenceInformationType: "Direct"\n' + array(
            "UV", POINTS[:, :2] / 200
        )
        body = array("Vertices", POINTS) + array("PolygonVertexIndex", [0, 1, 2, 3, 4, -6])
        self.add("Geometry", "Flat", "Mesh", f"{body}LayerElementUV: 0 {{\n{uvs}}}\n", MESH, number=_GEOMETRY)
        if skinned:
            self.skin = self.add("Deformer", "Skin", "Skin", "", _GEOMETRY)
            self.cluster(SHOULDER, [0, 1, 2, 5], 0)

    def add(self, kind, name, subkind, body, parent, number=None, slot=None):
        number = number or 100 + len(self.objects)
        self.objects.append(f'{kind}: {number}, "{kind}::{name}", "{subkind}" {{\n{body}}}\n')
        self.connect(number, parent, slot)
        return number

    def connect(self, child, parent, slot=None):
        if parent is not None:
            self.connections.append(f'C: "OP",{child},{parent},"{slot}"\n' if slot else f'C: "OO",{child},{parent}\n')

    def cluster(self, bone, points, height):
        link = np.eye(4)
        link[3, 1] = height
        body = array("Indexes", points) + array("Weights", [1.0] * len(points))
        body += array("Transform", np.linalg.inv(link)) + array("TransformLink", link)
        self.connect(bone, self.add("Deformer", "Cluster", "Cluster", body, self.skin))
        return self

    def weighted(self):
        return self.cluster(ELBOW, [3, 4], 100)

    def texture(self, file, slot="DiffuseColor"):
        self.add("Texture", "Map", "", f'FileName: "{file}"\nRelativeFilename: "{file}"\n', MATERIAL, slot=slot)
        return self

    def blend_shape(self, point, offset, percent):
        deformer = self.add("Deformer", "Shapes", "BlendShape", "", _GEOMETRY)
        body = properties(DeformPercent=percent) + array("FullWeights", [100.0])
        self.add("Deformer", "Bulge", "BlendShapeChannel", body, deformer, number=SHAPE_CHANNEL)
        self.add("Geometry", "Bulge", "Shape", array("Indexes", [point]) + array("Vertices", offset), SHAPE_CHANNEL)

    def take(self, name, target, slot, component, keys, played_s):
        """`keys` maps seconds to values, joined by straight lines."""
        start, stop = (round(time_s * TICKS_PER_S) for time_s in played_s)
        stack = self.add("AnimationStack", name, "", properties(LocalStart=start, LocalStop=stop), None)
        node = self.add("AnimationCurveNode", slot, "", "", self.add("AnimationLayer", "Base", "", "", stack))
        self.connect(node, target, slot)
        body = array("KeyTime", [round(time_s * TICKS_PER_S) for time_s in keys]) + array(
            "KeyValueFloat", [*keys.values()]
        )
        body += array("KeyAttrFlags", [4]) + array("KeyAttrDataFloat", [0] * 4) + array("KeyAttrRefCount", [len(keys)])
        self.add("AnimationCurve", "", "", body, node, slot=f"d|{component}")

    def write(self, path):
        path.write_text(
            "; FBX 7.5.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7500\n}\n"
            f"GlobalSettings: {{\n{properties(**self.settings)}}}\n"
            f"Objects: {{\n{''.join(self.objects)}}}\nConnections: {{\n{''.join(self.connections)}}}\n",
            encoding="utf-8",
        )
        return path
