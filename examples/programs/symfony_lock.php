<?php
// Symfony's Lock with its RedisStore. Its blocking acquire has no timeout, so the loop is ours.
require 'Symfony/Component/Lock/autoload.php';

use Symfony\Component\Lock\{LockFactory, Store\RedisStore};

function setting(string $name): int
{
    return (int) getenv("LOCKLAB_{$name}_MS");
}

$url = parse_url(getenv('LOCKLAB_REDIS_URL'));
$held = [];

while ($line = fgets(STDIN)) {
    [$verb, $key] = explode(' ', trim($line));
    $won = false;
    try {
        if ($verb === 'acquire') {
            $redis = new Redis();
            $redis->connect($url['host'], $url['port']);
            $locks = new LockFactory(new RedisStore($redis, setting('LEASE') / 1000));
            $lock = $locks->createLock($key, setting('LEASE') / 1000, autoRelease: false);
            for ($left = setting('WAIT'); !($won = $lock->acquire()) && ($left -= setting('RETRY')) >= 0;) {
                usleep(setting('RETRY') * 1000);
            }
            if ($won) $held[$key] = $lock;
        } elseif ($lock = $held[$key] ?? null) {
            unset($held[$key]);
            $lock->release();
        }
    } catch (Exception $error) {
        echo $error->getMessage(), "\n";
    }
    echo $verb === 'acquire' ? ($won ? 'acquired' : 'failed') : 'released', "\n";
}
