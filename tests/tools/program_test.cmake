# Runs the program TOCK as a user would, in the directory WORK.
function(expect status out_pattern err_pattern)
  execute_process(COMMAND ${TOCK} ${ARGN} INPUT_FILE ${WORK}/good.jsonl WORKING_DIRECTORY ${WORK}
    RESULT_VARIABLE actual OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT actual EQUAL status OR NOT out MATCHES "${out_pattern}" OR NOT err MATCHES "${err_pattern}")
    message(SEND_ERROR "tock ${ARGN}: status ${actual}\nstdout: ${out}\nstderr: ${err}")
  endif()
  set(out "${out}" PARENT_SCOPE)
endfunction()

file(WRITE ${WORK}/good.jsonl [[{"spawn": "ship"}]])
file(WRITE ${WORK}/bad.jsonl "{\"spawn\": \"ship\"}\n{\"apply\": true}\n{\"despawn\": \"boat\"}\n")

expect(0 "^tock [0-9]+\\.[0-9]+\\.[0-9]+\n$" "^$" --version)
expect(0 "apply.*demo" "^$" --help)
expect(2 "^$" "Usage")
expect(2 "^$" "fly" fly)

expect(0 "^ship\n$" "^$" apply good.jsonl)
expect(0 [["entities":{"ship":{}}]] "^$" apply - --json)
expect(2 "^$" "^bad.jsonl:3: unknown name" apply bad.jsonl --json)
expect(2 "^$" "^absent.jsonl: cannot be opened" apply absent.jsonl)
expect(2 "^$" "directory" apply .)

expect(2 "^$" "--entities: must be a whole number" demo --entities -5)
expect(2 "^$" "--threads: must be a whole number from 1 to 256" demo --threads 0)
expect(2 "^$" "--ticks" demo --ticks 1e3)
expect(0 "after 0 ticks" "^$" demo --entities 1 --ticks 0)

expect(0 "checksum" "^$" demo --entities 3000 --ticks 60 --threads 1 --seed 4 --json)
string(JSON checksum GET "${out}" checksum)
expect(0 "commands .*rejected .*systems .*apply .*checksum  ${checksum}\n$" "^$"
  demo --entities 3000 --ticks 60 --threads 5 --seed 4)
