# The generated files of package kata. Include this from the repository root.

# The version is in the path, so changing it reinstalls.
CONTROLLER_GEN_VERSION := v0.23.0
CONTROLLER_GEN_DIR     := $(CURDIR)/.tools/controller-gen-$(CONTROLLER_GEN_VERSION)
CONTROLLER_GEN         := $(CONTROLLER_GEN_DIR)/controller-gen

KATA_DIR      := $(CURDIR)/adapters/kube/kata
KATA_DEEPCOPY := zz_generated.deepcopy.go

# with-generated runs a command while $$output_dir holds newly generated files.
with-generated = @set -e; output_dir=$$(mktemp -d); trap 'rm -rf "$$output_dir"' EXIT; cd '$(KATA_DIR)'; \
	'$(CONTROLLER_GEN)' paths=. object crd webhook rbac:roleName=kataconfig-webhook \
		output:object:dir="$$output_dir" output:crd:dir="$$output_dir/config/crd" \
		output:webhook:dir="$$output_dir/config/webhook" output:rbac:dir="$$output_dir/config/rbac"; \
	$(1)

.PHONY: generate generate-check controller-gen

generate: controller-gen
	$(call with-generated,rm -rf config; cp -R "$$output_dir/config" "$$output_dir/$(KATA_DEEPCOPY)" .)

generate-check: controller-gen
	$(call with-generated,diff -ru config "$$output_dir/config" && diff -u $(KATA_DEEPCOPY) "$$output_dir/$(KATA_DEEPCOPY)" \
		|| { echo "generated files are stale: run make generate"; exit 1; })

controller-gen:
	@test -x '$(CONTROLLER_GEN)' || GOBIN='$(CONTROLLER_GEN_DIR)' go install sigs.k8s.io/controller-tools/cmd/controller-gen@$(CONTROLLER_GEN_VERSION)
