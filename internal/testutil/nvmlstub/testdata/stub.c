// A stub of libnvidia-ml with three cards; handles 0 to 2 are the cards,
// and 10 and 12 are MIG instances. It is configured by files in the directory DIR:
// "FUNCTION.HANDLE" holds that call's return code, or -1 to block while it does.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef unsigned long long u64;
typedef struct { u64 total, free, used; } memory_v1;
typedef struct { unsigned version; u64 total, reserved, free, used; } memory_v2;
typedef struct { unsigned version, sensor; int celsius; } temperature_v1;
typedef int *device;

#define MIB (1ULL << 20)
static int ids[] = {0, 1, 2, 10, 11, 12};
static int references;

static int read_setting(const char *name, int id) {
	char path[4096];
	int value = 0;
	snprintf(path, sizeof path, "%s/%s.%d", DIR, name, id);
	FILE *file = fopen(path, "r");
	if (!file) return 0;
	if (fscanf(file, "%d", &value) != 1) value = 0;
	fclose(file);
	return value;
}

static int record_call(const char *function, int id) {
	FILE *log = fopen(DIR "/calls", "a");
	fprintf(log, "%s\n", function);
	fclose(log);
	int code;
	while ((code = read_setting(function, id)) == -1) usleep(2000);
	return code;
}

// A call outside Init and Shutdown is a bug in the caller.
#define ENTER(id) do { \
	if (references < 1) abort(); \
	int code = record_call(__func__, id); \
	if (code) return code; \
} while (0)

static u64 get_total(device d) { return read_setting("zeroTotal", *d) ? 0 : (*d < 10 ? 16384 : 4096) * MIB; }
static u64 get_used(device d) { return read_setting("allOnes", *d) ? ~0ULL : (*d < 10 ? 1024 * (*d + 1) : 256) * MIB; }

int nvmlInit_v2(void) {
	int code = record_call(__func__, 0);
	if (!code) references++;
	return code;
}
int nvmlShutdown(void) { ENTER(0); references--; return 0; }
int nvmlDeviceGetCount_v2(unsigned *n) { ENTER(0); *n = read_setting("noCards", 0) ? 0 : 3; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned i, device *d) { ENTER(i); *d = &ids[i]; return 0; }
int nvmlDeviceGetUUID(device d, char *s, unsigned n) { ENTER(*d); snprintf(s, n, "%s-%d", *d < 10 ? "GPU" : "MIG", *d); return 0; }
int nvmlDeviceGetName(device d, char *s, unsigned n) { ENTER(*d); snprintf(s, n, "Stub"); return 0; }
int nvmlDeviceGetUtilizationRates(device d, unsigned *r) { ENTER(*d); r[0] = 40 * *d; r[1] = 99; return 0; }
int nvmlDeviceGetPowerUsage(device d, unsigned *mw) { ENTER(*d); *mw = 70500; return 0; }
int nvmlDeviceGetTemperature(device d, int sensor, unsigned *c) { ENTER(*d); *c = 50 + *d; return sensor ? 2 : 0; }

int nvmlDeviceGetTemperatureV(device d, temperature_v1 *t) {
	ENTER(*d);
	if (t->version != (sizeof *t | 1 << 24)) return 25;
	t->celsius = 50 + *d;
	return t->sensor ? 2 : 0;
}

int nvmlDeviceGetMemoryInfo(device d, memory_v1 *m) {
	ENTER(*d);
	m->total = get_total(d), m->used = get_used(d) + 100 * MIB, m->free = m->total - m->used;
	return 0;
}

int nvmlDeviceGetMemoryInfo_v2(device d, memory_v2 *m) {
	ENTER(*d);
	if (m->version != (sizeof *m | 2 << 24)) return 25;
	m->total = get_total(d), m->reserved = 100 * MIB, m->used = get_used(d), m->free = m->total - m->reserved - m->used;
	return 0;
}

int nvmlDeviceGetMigMode(device d, unsigned *current, unsigned *pending) {
	ENTER(*d);
	*current = read_setting("mig", *d), *pending = 1;
	return *d == 0 ? 0 : 3;
}
int nvmlDeviceGetMaxMigDeviceCount(device d, unsigned *n) { ENTER(*d); *n = 3; return 0; }
int nvmlDeviceGetMigDeviceHandleByIndex(device d, unsigned i, device *instance) {
	ENTER(10 + i);
	if (i == 1) return 6;
	*instance = &ids[3 + i];
	return 0;
}

// The setting "processes" gives a device that many compute processes, from PID 100 on.
typedef struct { unsigned pid; u64 memory; unsigned gpu_instance, compute_instance; } process_v2;

static int list_processes(unsigned first_pid, unsigned count, unsigned *n, process_v2 *list) {
	unsigned capacity = *n;
	*n = count;
	if (count > capacity) return 7;
	for (unsigned i = 0; i < count; i++) list[i] = (process_v2){first_pid + i, first_pid + i == 99 ? ~0ULL : 64 * MIB, ~0U, ~0U};
	return 0;
}
int nvmlDeviceGetComputeRunningProcesses_v3(device d, unsigned *n, process_v2 *list) {
	ENTER(*d);
	return list_processes(100, read_setting("processes", *d), n, list);
}
int nvmlDeviceGetGraphicsRunningProcesses_v2(device d, unsigned *n, process_v2 *list) {
	ENTER(*d);
	return list_processes(99, read_setting("graphicsProcesses", *d), n, list);
}
