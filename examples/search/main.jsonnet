local k = import 'platen/kustomize.libsonnet';
local service = import 'service.libsonnet';

function(env)
  k.applyList([
    k.configMapGenerator([{ name: 'search', literals: ['INDEX=products-' + env] }]),
    k.commonLabels({ team: 'discovery' }),
  ])(std.objectValues(service('search', 'registry.example.com/search:3.1.0', if env == 'prod' then 2 else 1)))
