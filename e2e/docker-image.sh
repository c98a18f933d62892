#!/bin/sh
# Makes one of the images of docker.ts from this machine's own files, unless the engine has it.
# Usage: docker-image.sh IMAGE NODE
set -eu
image=$1 node=$2
docker image inspect "$image" > /dev/null 2>&1 && exit
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"
chmod 755 .
mkdir -p usr/bin etc root tmp
chmod 1777 tmp
ln -s usr/bin bin
printf 'root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n' > etc/passwd
printf 'root:x:0:\nnogroup:x:65534:\n' > etc/group

add_libraries() { ldd "$@" 2> /dev/null | grep -o '/[^ ]* (0x' | cut -d' ' -f1 | sort -u | xargs cp -L --parents -t .; }
add_programs() {
  paths=$(which "$@")
  cp -L $paths usr/bin/
  add_libraries $paths
}
add_busybox() {
  cp "$(command -v busybox)" usr/bin/
  for applet in $(busybox --list); do [ -e "usr/bin/$applet" ] || ln -s busybox "usr/bin/$applet"; done
}

set -- --change 'ENV PATH=/usr/local/bin:/usr/bin:/bin'
case $image in
  */toolbox)
    add_programs "$node" sh bash git env cat ls cp mv rm mkdir ln chmod chown stat touch head tail sort sleep grep sed find
    # Native agents expect the whole of glibc.
    libc=$(dirname "$(ldd /bin/sh | grep -o '/[^ ]*/libc\.so\.6')")
    cp -L --parents -t . "$libc/librt.so.1" "$libc/libutil.so.1" "$libc/libdl.so.2" "$libc/libpthread.so.0"
    mkdir -p usr/share/git-core/templates
    ;;
  */postgres)
    server=$(ls -d /usr/lib/postgresql/* | tail -n 1)
    cp -RL --parents -t . "$server/bin/postgres" "$server/bin/initdb" "$server/bin/psql" \
      "$server/lib/plpgsql.so" "$server/lib/dict_snowball.so" "/usr/share/postgresql/${server##*/}"
    add_libraries ".$server"/bin/*
    mkdir -p usr/share/zoneinfo
    cat > usr/bin/serve << 'END'
#!/bin/sh -e
initdb --no-sync --auth trust --username postgres --locale C /tmp/data
echo 'host all all all trust' >> /tmp/data/pg_hba.conf
exec postgres -D /tmp/data -h '*' -k /tmp "$@"
END
    chmod +x usr/bin/serve
    set -- --change "ENV PATH=$server/bin:/usr/bin" --change 'USER nobody' --change 'EXPOSE 5432' \
      --change 'ENTRYPOINT ["serve"]'
    ;;
esac
add_busybox
tar --owner 0 --group 0 -c . | docker import "$@" - "$image" > /dev/null
