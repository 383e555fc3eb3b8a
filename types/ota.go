package types

// OtaInfo describes the over-the-air update of an Android application.
type OtaInfo struct {
	ApkInfo     *ApkInfo        `json:"apkInfo,omitempty" yaml:"apkinfo"`         // the package to install
	DeviceGroup *OtaDeviceGroup `json:"deviceGroup,omitempty" yaml:"devicegroup"` // the target devices
	Task        *OtaTask        `json:"task,omitempty" yaml:"task"`               // the update service's jobs
}

// ApkInfo identifies an Android package file.
type ApkInfo struct {
	Key         string `json:"key,omitempty" yaml:"key"`                             // its id at the update service
	Url         string `json:"url,omitempty" yaml:"url"`                             // the download URL
	Md5         string `json:"md5,omitempty" yaml:"md5" rules:"omitempty,md5sum"`    // of the file, in hex
	Sha1        string `json:"sha1,omitempty" yaml:"sha1" rules:"omitempty,sha1sum"` // of the file, in hex
	PackName    string `json:"packName,omitempty" yaml:"packname"`                   // such as com.example.app
	Size        int64  `json:"size,omitempty,omitzero" yaml:"size" rules:"min=0"`    // in bytes
	VersionCode int    `json:"versionCode,omitempty,omitzero" yaml:"versioncode"`    // Android's ordinal version
	Version     string `json:"version" yaml:"version"`                               // the display version
}

// OtaDeviceGroup names the update service's groups of devices: those to install
// on (Add) and to uninstall from (Del), each with a group for testing.
type OtaDeviceGroup struct {
	AddTestDeviceGroupName string `json:"addTestDeviceGroupName,omitempty" yaml:"addtestdevicegroupname"`
	AddTestDeviceGroupId   int    `json:"addTestDeviceGroupId,omitempty,omitzero" yaml:"addtestdevicegroupid"`
	AddTestDeviceGroupKey  string `json:"addTestDeviceGroupKey,omitempty" yaml:"addtestdevicegroupkey"`
	AddDeviceGroupName     string `json:"addDeviceGroupName,omitempty" yaml:"adddevicegroupname"`
	AddDeviceGroupId       int    `json:"addDeviceGroupId,omitempty,omitzero" yaml:"adddevicegroupid"`
	AddDeviceGroupKey      string `json:"addDeviceGroupKey,omitempty" yaml:"adddevicegroupkey"`
	DelTestDeviceGroupName string `json:"delTestDeviceGroupName,omitempty" yaml:"deltestdevicegroupname"`
	DelTestDeviceGroupId   int    `json:"delTestDeviceGroupId,omitempty,omitzero" yaml:"deltestdevicegroupid"`
	DelTestDeviceGroupKey  string `json:"delTestDeviceGroupKey,omitempty" yaml:"deltestdevicegroupkey"`
	DelDeviceGroupName     string `json:"delDeviceGroupName,omitempty" yaml:"deldevicegroupname"`
	DelDeviceGroupId       int    `json:"delDeviceGroupId,omitempty,omitzero" yaml:"deldevicegroupid"`
	DelDeviceGroupKey      string `json:"delDeviceGroupKey,omitempty" yaml:"deldevicegroupkey"`
}

// OtaTask names the update service's jobs that install (Add) and uninstall (Del).
type OtaTask struct {
	AddTaskName string `json:"addTaskName,omitempty" yaml:"addtaskname"`
	AddTaskId   int    `json:"addTaskId,omitempty,omitzero" yaml:"addtaskid"`
	DelTaskName string `json:"delTaskName,omitempty" yaml:"deltaskname"`
	DelTaskId   int    `json:"delTaskId,omitempty,omitzero" yaml:"deltaskid"`
}
