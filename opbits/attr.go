package opbits

// Attr holds the attributes of a configuration field. The API leaves their
// meaning to its users, so they are written in hex.
type Attr uint64

var attrNames bitNames[Attr]

// ParseAttr parses the format of String.
func ParseAttr(text string) (Attr, error) { return attrNames.parse(text) }

// String returns the names of the bits, joined by commas.
func (a Attr) String() string { return attrNames.format(a) }

// Has reports whether every bit of mask is set. It is true if mask is 0.
func (a Attr) Has(mask Attr) bool { return hasAll(a, mask) }

// With returns a with the bits of mask set.
func (a Attr) With(mask Attr) Attr { return a | mask }

// Without returns a with the bits of mask cleared.
func (a Attr) Without(mask Attr) Attr { return a &^ mask }

// VolumeAttr holds the attributes of a storage volume.
type VolumeAttr uint32

// The attributes of a volume.
const (
	VolumeOut      VolumeAttr = 1 << 4
	VolumeSSD      VolumeAttr = 1 << 5 // on solid-state disks
	VolumeStandard VolumeAttr = 1 << 6 // on ordinary disks
)

var volumeNames = bitNames[VolumeAttr]{
	{VolumeOut, "out"}, {VolumeSSD, "ssd"}, {VolumeStandard, "standard"},
}

// ParseVolumeAttr parses the format of String.
func ParseVolumeAttr(text string) (VolumeAttr, error) { return volumeNames.parse(text) }

// String returns the names of the bits, joined by commas.
func (a VolumeAttr) String() string { return volumeNames.format(a) }

// Has reports whether every bit of mask is set. It is true if mask is 0.
func (a VolumeAttr) Has(mask VolumeAttr) bool { return hasAll(a, mask) }

// With returns a with the bits of mask set.
func (a VolumeAttr) With(mask VolumeAttr) VolumeAttr { return a | mask }

// Without returns a with the bits of mask cleared.
func (a VolumeAttr) Without(mask VolumeAttr) VolumeAttr { return a &^ mask }
