package kvkey

// A layout is a key function and the function for its scan prefix, which takes
// the leading arguments of the first.
type layout struct{ key, prefix any }

// layouts has every layout of the stores, under its name in keys.jsonl.
var layouts = map[string]layout{
	"NsGlobalSysZone":                {Zone, ZonePrefix},
	"NsKvGlobalSysZoneDestroyed":     {DestroyedZone, DestroyedZonePrefix},
	"NsGlobalSysCell":                {Cell, CellPrefix},
	"NsKvGlobalSysCellDestroyed":     {DestroyedCell, DestroyedCellPrefix},
	"NsGlobalSysHost":                {Host, HostPrefix},
	"NsKvGlobalSysHostDestroyed":     {DestroyedHost, DestroyedHostPrefix},
	"NsGlobalSysConfig":              {SysConfig, SysConfigPrefix},
	"NsGlobalPodSpec":                {PodSpec, PodSpecPrefix},
	"NsGlobalBoxImage":               {Image, ImagePrefix},
	"NsGlobalPodInstance":            {Pod, PodPrefix},
	"NsKvGlobalPodInstanceDestroyed": {DestroyedPod, DestroyedPodPrefix},
	"NsKvGlobalPodUserTransfer":      {PodTransfer, PodTransferPrefix},
	"NsKvGlobalPodStatus":            {PodStatus, PodStatusPrefix},
	"NsKvGlobalSetQueuePod":          {QueuedPod, QueuedPodPrefix},
	"NsGlobalAppSpec":                {AppSpec, AppSpecPrefix},
	"NsKvGlobalAppSpecVersion":       {AppSpecVersion, AppSpecVersionPrefix},
	"NsGlobalAppInstance":            {App, AppPrefix},
	"NsKvGlobalAppInstanceDestroyed": {DestroyedApp, DestroyedAppPrefix},
	"NsZoneSysZone":                  {LocalZone, nil},
	"NsKvZoneSysZoneDestroyed":       {LocalDestroyedZone, nil},
	"NsZoneSysCell":                  {LocalCell, LocalCellPrefix},
	"NsKvZoneSysCellDestroyed":       {LocalDestroyedCell, LocalDestroyedCellPrefix},
	"NsZoneSysHost":                  {LocalHost, LocalHostPrefix},
	"NsKvZoneSysHostDestroyed":       {LocalDestroyedHost, LocalDestroyedHostPrefix},
	"NsZoneSysHostSecretKey":         {LocalHostSecret, LocalHostSecretPrefix},
	"NsKvZoneSysHostStats":           {LocalHostStats, LocalHostStatsPrefix},
	"NsZoneSysMasterNode":            {LocalMaster, LocalMasterPrefix},
	"NsKvZoneSysMasterLeader":        {LocalLeader, nil},
	"NsZonePodInstance":              {LocalPod, LocalPodPrefix},
	"NsKvZonePodInstanceDestroy":     {LocalDestroyedPod, LocalDestroyedPodPrefix},
	"NsKvZonePodStatus":              {LocalPodStatus, LocalPodStatusPrefix},
	"NsKvZonePodRepStats":            {LocalReplicaStats, LocalReplicaStatsPrefix},
	"NsZoneMailQueue":                {LocalMail, LocalMailPrefix},
	"NsGlobalResInstance":            {Resource, RootResourcePrefix},
	"NsKvLocalCacheBoundPod":         {CachedReplica, CachedReplicaPrefix},
}
