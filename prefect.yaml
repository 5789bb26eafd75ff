# Every deployment of the stack. `inkreel up` registers them, and `prefect deploy --all` can too.
name: inkreel

# The flows are installed with the package. Null would tie them to the current folder.
pull: []

deployments:
  - name: episodes
    description: From a locked chapter to a stored episode, waiting at each gate.
    entrypoint: flows.episode:produce_episode
    work_pool:
      name: cpu
      work_queue_name: episodes

  - name: library
    description: Adds a book's locked chapters to story memory.
    entrypoint: flows.lock:lock_chapters
    work_pool:
      name: cpu
      work_queue_name: library

  - name: checkup
    description: Fetches the lists of models, and checks that everything works. It spends nothing.
    entrypoint: flows.checkup:check_system
    work_pool:
      name: cpu

  - name: gpu
    description: Paints pictures or composes music. Episodes start it; it never opens the database.
    entrypoint: flows.generate:generate_media
    work_pool:
      name: gpu
