package validate_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/go-playground/validator/v10"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/validate"
)

func ExampleStruct() {
	app := types.Application{
		Name: "inspection",
		Services: []types.Service{
			{Name: "camera", Image: "vision/camera:2.4", VolumeMounts: []types.VolumeMount{{Name: "conf", MountPath: "/etc/camera"}}},
			{Name: "camera", Image: "vision/camera:2.4", Ports: []types.ContainerPort{{ContainerPort: 80800}}},
		},
	}
	if problems, ok := errors.AsType[validate.Errors](validate.Struct(app)); ok {
		for _, p := range problems {
			fmt.Printf("%s (%s)\n", p, p.Kind)
		}
	}
	// Output:
	// services[0].volumeMounts[0].name: must be the name of one of the application's volumes (notFound)
	// services[1].name: must be unique, but services[0] has the same name (duplicate)
	// services[1].ports[0].containerPort: must be a port number from 1 to 65535 (outOfRange)
}

func ExampleStruct_cluster() {
	fmt.Println(validate.Struct(host.JoinRequest{ZoneID: "east", CellID: "general", PeerLANAddr: "10.0.0.7", SecretKey: "too short"}))
	// Output:
	// peer_lan_addr: must be an IP address and a port, such as 10.0.0.1:9529 or [fd00::1]:9529
	// secret_key: must be 20 to 40 letters, digits, "+" and "/"
}

func ExampleLabel() {
	fmt.Println(validate.Label("fleet.example/zone", "hall-3"))
	fmt.Println(validate.Label("build", "2.4.0+b7"))
	// Output:
	// <nil>
	// build: the value must be at most 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit
}

func ExamplePattern() {
	fmt.Println(validate.ResourceName.Match("line.inspection"))
	fmt.Println(validate.ServiceName.Check("line.inspection"))
	// Output:
	// true
	// must be 1 to 63 lower-case letters, digits and "-", starting and ending with a letter or digit
}

func ExampleRegister() {
	v := validator.New()
	if err := validate.Register(v); err != nil {
		log.Fatal(err)
	}
	type Site struct {
		Name string `validate:"resourceName"`
	}
	fmt.Println(v.Struct(Site{Name: "Hall 3"}))
	// Output: Key: 'Site.Name' Error:Field validation for 'Name' failed on the 'resourceName' tag
}
