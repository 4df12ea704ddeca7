---@meta
-- Types for the Lua language server: the values and globals that scripts get.

---@class Vector
---@field [integer] number
---@field [string] any a swizzle
---@field with fun(self: any, changes: table): any
---@operator add(any): any
---@operator sub(any): any
---@operator mul(any): any
---@operator div(any): any
---@operator mod(any): any
---@operator idiv(any): any
---@operator pow(any): any
---@operator unm: any
---@operator len: integer

---@class float2: Vector
---@operator unm: float2

---@class float3: Vector
---@operator unm: float3

---@class float4: Vector
---@operator unm: float4

---@class Matrix
---@field [integer] Vector a row

---@class float2x2: Matrix

---@class float3x3: Matrix

---@class float4x4: Matrix

---@class Texture
---@field size float2
---@field tiling float2
---@field offset float2

---@class Mesh
---@field triangle_count integer
---@field vertex_count integer
---@field min float3
---@field max float3
---@field parts Mesh[]
---@field name string?
---@field material Material?
---@field material_name string?

---@class Image
---@field width integer
---@field height integer
---@field [string] any its methods

---@alias Intrinsic fun(...: any): any

float2 = nil ---@type Intrinsic
float3 = nil ---@type Intrinsic
float4 = nil ---@type Intrinsic
float2x2 = nil ---@type Intrinsic
float3x3 = nil ---@type Intrinsic
float4x4 = nil ---@type Intrinsic
abs = nil ---@type Intrinsic
acos = nil ---@type Intrinsic
all = nil ---@type Intrinsic
any = nil ---@type Intrinsic
asin = nil ---@type Intrinsic
atan = nil ---@type Intrinsic
atan2 = nil ---@type Intrinsic
ceil = nil ---@type Intrinsic
clamp = nil ---@type Intrinsic
clip = nil ---@type Intrinsic
cos = nil ---@type Intrinsic
cosh = nil ---@type Intrinsic
cross = nil ---@type Intrinsic
ddx = nil ---@type Intrinsic
ddy = nil ---@type Intrinsic
degrees = nil ---@type Intrinsic
determinant = nil ---@type Intrinsic
discard = nil ---@type Intrinsic
distance = nil ---@type Intrinsic
dot = nil ---@type Intrinsic
exp = nil ---@type Intrinsic
exp2 = nil ---@type Intrinsic
faceforward = nil ---@type Intrinsic
floor = nil ---@type Intrinsic
fmod = nil ---@type Intrinsic
frac = nil ---@type Intrinsic
fwidth = nil ---@type Intrinsic
inverse = nil ---@type Intrinsic
isfinite = nil ---@type Intrinsic
isinf = nil ---@type Intrinsic
isnan = nil ---@type Intrinsic
length = nil ---@type Intrinsic
lerp = nil ---@type Intrinsic
log = nil ---@type Intrinsic
log10 = nil ---@type Intrinsic
log2 = nil ---@type Intrinsic
max = nil ---@type Intrinsic
min = nil ---@type Intrinsic
mul = nil ---@type Intrinsic
normalize = nil ---@type Intrinsic
pow = nil ---@type Intrinsic
radians = nil ---@type Intrinsic
reflect = nil ---@type Intrinsic
refract = nil ---@type Intrinsic
round = nil ---@type Intrinsic
rsqrt = nil ---@type Intrinsic
saturate = nil ---@type Intrinsic
sign = nil ---@type Intrinsic
sin = nil ---@type Intrinsic
sinh = nil ---@type Intrinsic
smoothstep = nil ---@type Intrinsic
sqrt = nil ---@type Intrinsic
step = nil ---@type Intrinsic
tan = nil ---@type Intrinsic
tanh = nil ---@type Intrinsic
tex2D = nil ---@type Intrinsic
tex2Dbias = nil ---@type Intrinsic
tex2Dgrad = nil ---@type Intrinsic
tex2Dlod = nil ---@type Intrinsic
texCUBE = nil ---@type Intrinsic
texCUBElod = nil ---@type Intrinsic
transpose = nil ---@type Intrinsic
trunc = nil ---@type Intrinsic
object_to_clip = nil ---@type Intrinsic
object_to_world = nil ---@type Intrinsic
object_to_world_normal = nil ---@type Intrinsic
object_to_world_dir = nil ---@type Intrinsic
transform_tex = nil ---@type Intrinsic
Color = nil ---@type Intrinsic
Range = nil ---@type Intrinsic
Choice = nil ---@type Intrinsic
Texture = nil ---@type Intrinsic
Buffer = nil ---@type Intrinsic
render = nil ---@type Intrinsic
kernel_counts = nil ---@type Intrinsic

world = nil ---@type any
Material = nil ---@type any
Scene = nil ---@type any
Mesh = nil ---@type any
Light = nil ---@type any
Image = nil ---@type any
